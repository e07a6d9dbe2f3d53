/** Rows stored by column. As objects, the rows of a large graph would take four times the space. */
export interface Table<Row> {
  readonly length: number;
  readonly columns: { readonly [Field in keyof Row]?: Column };
}

interface Column {
  /** The distinct values of a column of text. Its numbers are places in this list. */
  readonly texts?: readonly string[];
  /** The difference between each number and the one before, in base 36. A zero is left empty, or out at the end. */
  readonly steps: string;
}

/** Each field must be text in every row, or a whole number in every row. */
export function packTable<Row extends Record<keyof Row, string | number>>(rows: readonly Row[]): Table<Row> {
  const fields = Object.keys(rows[0] ?? {}) as (keyof Row)[];
  const columns = fields.map((field) => [field, packColumn(rows.map((row) => row[field]))]);
  return { length: rows.length, columns: Object.fromEntries(columns) as Table<Row>["columns"] };
}

function packColumn(values: readonly (string | number)[]): Column {
  const places = new Map<string, number>();
  const numbers = values.map((value) => {
    if (typeof value === "number") return value;
    if (!places.has(value)) places.set(value, places.size);
    return places.get(value) ?? 0;
  });
  const differences = numbers.map((number, at) => number - (numbers[at - 1] ?? 0));
  differences.length = differences.findLastIndex((difference) => difference !== 0) + 1;
  const steps = differences.map((difference) => (difference === 0 ? "" : difference.toString(36))).join();
  return places.size === 0 ? { steps } : { texts: [...places.keys()], steps };
}

export function unpackTable<Row>({ length, columns }: Table<Row>): Row[] {
  const rows = Array.from({ length }, (): Record<string, unknown> => ({}));
  for (const [field, { texts, steps }] of Object.entries(columns as Record<string, Column>)) {
    const differences = steps.split(",");
    let number = 0;
    rows.forEach((row, at) => {
      if (differences[at]) number += parseInt(differences[at], 36);
      row[field] = texts === undefined ? number : texts[number];
    });
  }
  return rows as Row[];
}
