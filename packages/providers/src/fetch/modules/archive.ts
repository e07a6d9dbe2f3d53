import { posix } from "node:path";
import { promisify } from "node:util";
import { gunzip } from "node:zlib";
import type { ModulePackage } from "@tfwalk/core/config/modules/supply";
import { Refusal } from "@tfwalk/hcl/diagnostics/failure";
import { limitExceeded } from "@tfwalk/hcl/limits";
import type { ReadEntry } from "tar";
import type { SizeLimit } from "../read-all";
import type { ArchiveFormat } from "./source";

/** What an entry costs beside its bytes, so that very many empty ones pass the limit too. */
const ENTRY_SIZE = 512;
const LONGEST_PATH = 4096;
const GZIP_MAGIC = 0x1f8b;
const FILE_TYPES = new Set(["File", "OldFile", "ContiguousFile", "Link"]);

/** Gathers a package in memory. No name in an archive is ever used as a path on the disk. */
export class PackageBuilder implements ModulePackage {
  readonly files = new Map<string, Uint8Array>();
  readonly links = new Map<string, string>();
  readonly #limit: SizeLimit;
  #size = 0;

  constructor(limit: SizeLimit) {
    this.#limit = limit;
  }

  /** Adds an archive's entries under `folder`. */
  async unpack(archive: Buffer, format: ArchiveFormat, folder = ""): Promise<void> {
    if (format === "zip") await this.#unzip(archive, folder);
    else await this.#untar(format === "tar" ? archive : await this.#gunzip(archive), folder);
  }

  async #unzip(archive: Buffer, folder: string): Promise<void> {
    const { unzipSync } = await import("fflate");
    // No entry is given more room than it declares, so the sizes can be checked before anything is inflated.
    const entries = unzipSync(archive, {
      filter: ({ name, size, originalSize }) => {
        this.#admit(name, Math.max(size, originalSize));
        return !/[/\\]$/.test(name);
      },
    });
    for (const [name, bytes] of Object.entries(entries)) this.files.set(pathOf(folder, name), bytes);
  }

  async #gunzip(archive: Buffer): Promise<Buffer> {
    try {
      return await promisify(gunzip)(archive, { maxOutputLength: this.#limit.bytes });
    } catch (error) {
      throw (error as { code?: string }).code === "ERR_BUFFER_TOO_LARGE" ? this.#tooLarge() : error;
    }
  }

  async #untar(archive: Buffer, folder: string): Promise<void> {
    // The parser would inflate a second layer by itself, with no limit.
    if (archive.toString("latin1", 257, 262) !== "ustar" || archive.readUInt16BE() === GZIP_MAGIC)
      throw new Error("the download is not a tar archive");
    const { Parser } = await import("tar");
    const entries = new Map<ReadEntry, Buffer[]>();
    const onReadEntry = (entry: ReadEntry): void => {
      const chunks: Buffer[] = [];
      entries.set(entry, chunks);
      entry.on("data", (chunk) => chunks.push(chunk));
    };
    await new Promise((done, fail) => {
      new Parser({ strict: true, brotli: false, zstd: false, onReadEntry })
        .on("error", fail)
        .on("end", done)
        .end(archive);
    });
    for (const [entry, chunks] of entries) this.#addEntry(entry, Buffer.concat(chunks), folder);
  }

  #addEntry({ type, path: name, linkpath = "" }: ReadEntry, bytes: Buffer, folder: string): void {
    const content = type === "Link" ? this.files.get(pathOf(folder, linkpath)) : bytes;
    if (content === undefined) throw new Error("the archive has a hard link to a file that it lacks");
    this.#admit(name, content.length);
    if (type === "SymbolicLink") this.links.set(pathOf(folder, name), linkpath.slice(0, LONGEST_PATH));
    else if (FILE_TYPES.has(type)) this.files.set(pathOf(folder, name), content);
  }

  #admit(name: string, size: number): void {
    pathOf("", name);
    this.#size += ENTRY_SIZE + name.length + size;
    if (this.#size > this.#limit.bytes) throw this.#tooLarge();
  }

  #tooLarge(): Refusal {
    return limitExceeded(this.#limit.name, this.#limit.bytes, "Once unpacked, this module's package");
  }
}

function pathOf(folder: string, name: string): string {
  const portable = name.replaceAll("\\", "/");
  if (name.length > LONGEST_PATH || /^(\/|[a-z]:\/)/i.test(portable) || portable.split("/").includes("..")) {
    const detail = `The module's archive has an entry outside its own folder, ${JSON.stringify(name.slice(0, 200))}, so it was not used.`;
    throw new Refusal("Unsafe module archive", detail);
  }
  return posix.join(folder, portable);
}
