package pyaclmoa.io;

import java.io.File;
import java.io.IOException;
import java.nio.charset.Charset;
import java.util.ArrayList;
import java.util.BitSet;
import java.util.List;
import weka.core.Attribute;

/** Chosen columns of an ARFF file. Any number of threads may each read its rows. */
public final class ArffTable {
  private final File file;
  private final Charset charset;
  private final ArffColumn[] columns;
  private final int[] kept;
  private final long limit;
  private final long headerLines;
  private long rowsSurveyed;

  /**
   * Reads the header, and the rows too if some categories are not listed there.
   *
   * @param kept the columns to give, in order, counted from 0
   * @param nominal the columns to take as categories whatever their declared type
   * @param limit the most rows to read
   */
  public ArffTable(File file, Charset charset, int[] kept, int[] nominal, long limit)
      throws IOException {
    this.file = file;
    this.charset = charset;
    this.kept = kept.clone();
    this.limit = limit;
    try (Lines lines = new Lines(file, charset)) {
      List<Attribute> header = ArffHeader.read(lines);
      headerLines = lines.number();
      BitSet isKept = setOf(kept);
      BitSet isNominal = setOf(nominal);
      columns = new ArffColumn[header.size()];
      boolean needsFirstPass = false;
      for (int index = 0; index < columns.length; index++) {
        columns[index] = new ArffColumn(header.get(index), isKept.get(index), isNominal.get(index));
        needsFirstPass |= columns[index].needsFirstPass();
      }
      if (needsFirstPass) {
        ArffRows rows = new ArffRows(lines, columns, kept, limit, true);
        double[] row = new double[kept.length];
        while (rows.next(row)) {
          rowsSurveyed++; // Reading a row notes its categories.
        }
      }
    }
  }

  /** The names of all the file's columns. */
  public static List<String> names(File file, Charset charset) throws IOException {
    try (Lines lines = new Lines(file, charset)) {
      List<String> names = new ArrayList<>();
      for (Attribute attribute : ArffHeader.read(lines)) {
        names.add(attribute.name());
      }
      return names;
    }
  }

  public List<ArffColumn> columns() {
    List<ArffColumn> chosen = new ArrayList<>();
    for (int index : kept) {
      chosen.add(columns[index]);
    }
    return chosen;
  }

  /** The number of rows, or 0 if the header lists every category and none had to be read. */
  public long rowsSurveyed() {
    return rowsSurveyed;
  }

  public ArffRows rows() throws IOException {
    Lines lines = new Lines(file, charset);
    while (lines.number() < headerLines) {
      lines.advance();
    }
    return new ArffRows(lines, columns, kept, limit, false);
  }

  private static BitSet setOf(int[] indices) {
    BitSet set = new BitSet();
    for (int index : indices) {
      set.set(index);
    }
    return set;
  }
}
