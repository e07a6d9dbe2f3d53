import { BinaryReader, WireType } from "@bufbuild/protobuf/wire";
import { decodeMulti } from "@msgpack/msgpack";
import { unzipSync } from "fflate";

// The numbers of the fields in planfile.proto that lead to an output's value.
const [OUTPUT_CHANGES, NAME, CHANGE, VALUES, MSGPACK] = [4, 1, 2, 2, 1];

/** The type of each output, by name. `show -json` leaves it out where the value is not wholly known. */
export function outputTypes(planFile) {
  const text = (bytes) => Buffer.from(bytes).toString();
  const entries = field(unzipSync(planFile).tfplan, OUTPUT_CHANGES).map((output) => {
    const after = [CHANGE, VALUES, MSGPACK].reduce((message, number) => field(message, number).at(-1), output);
    // A value is packed as a pair of its type and itself. The first byte only opens the pair.
    const [type] = decodeMulti(after.subarray(1));
    return [text(field(output, NAME)[0]), JSON.parse(text(type))];
  });
  return new Map(entries);
}

function field(message, wanted) {
  const found = [];
  for (const reader = new BinaryReader(message); reader.pos < reader.len;) {
    const [number, wireType] = reader.tag();
    if (number === wanted && wireType === WireType.LengthDelimited) found.push(reader.bytes());
    else reader.skip(wireType);
  }
  return found;
}
