"""`pyaclmoa serve`: an HTTP API and its pages, around a live project."""
