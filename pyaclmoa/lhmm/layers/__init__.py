"""The paper's general model: banks of HMMs in layers."""
