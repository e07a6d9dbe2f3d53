import { Range, SourceFile } from "@tfwalk/hcl/diagnostics/range";

// A range keeps its file private, so it does not survive being sent to another thread. These take it apart and put it
// together again, wherever it is in plain arrays and objects. Each file's text is sent once.

interface SentFile {
  readonly filename: string;
  readonly text: string;
}

interface SentRange {
  readonly sentFile: SentFile;
  readonly startOffset: number;
  readonly endOffset: number;
}

export function pack(data: unknown): unknown {
  const files = new Map<string, SentFile>();
  return replaced(data, (part) => {
    if (!(part instanceof Range)) return undefined;
    const { source, filename, startOffset, endOffset } = part;
    const known = files.get(filename);
    const sentFile = known?.text === source.text ? known : { filename, text: source.text };
    files.set(filename, sentFile);
    return { sentFile, startOffset, endOffset };
  });
}

export function unpack(data: unknown): unknown {
  const sources = new Map<SentFile, SourceFile>();
  return replaced(data, (part) => {
    if (!("sentFile" in part)) return undefined;
    const { sentFile, startOffset, endOffset } = part as SentRange;
    const source = sources.get(sentFile) ?? new SourceFile(sentFile.filename, sentFile.text);
    sources.set(sentFile, source);
    return new Range(source, startOffset, endOffset);
  });
}

function replaced(data: unknown, replace: (part: object) => object | undefined): unknown {
  if (typeof data !== "object" || data === null) return data;
  if (Array.isArray(data)) return data.map((item) => replaced(item, replace));
  return replace(data) ?? Object.fromEntries(Object.entries(data).map(([key, part]) => [key, replaced(part, replace)]));
}
