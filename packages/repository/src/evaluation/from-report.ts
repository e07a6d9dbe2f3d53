import type { Limits } from "@tfwalk/core/limits";
import { convert } from "@tfwalk/hcl/values/convert";
import { valueFromData, type Data } from "@tfwalk/hcl/values/data";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { AS_WRITTEN } from "@tfwalk/hcl/values/marks";
import type { Mask, ValueReport } from "@tfwalk/hcl/values/report";
import { dynamicType, isCollectionType, type Type } from "@tfwalk/hcl/values/type";
import { typeFromJson } from "@tfwalk/hcl/values/type-json";
import { objectValue, tupleValue, type Value } from "@tfwalk/hcl/values/value";
import { attempt } from "../files/paths";

/** The value that a report describes. `hidden` stands for each part that is unknown or sensitive. */
export function valueFromReport(report: ValueReport, hidden: Value, limits: Limits): Value {
  const value = rebuilt(
    report.value,
    typeFromJson(report.type),
    [report.unknown, report.sensitiveParts],
    hidden,
    limits,
  );
  return report.asWritten ? withMarks(value, AS_WRITTEN) : value;
}

function rebuilt(data: Data | undefined, type: Type, masks: readonly Mask[], hidden: Value, limits: Limits): Value {
  if (masks.includes(true)) return hidden;
  if (masks.every((mask) => mask === false)) {
    const plain = valueFromData(data, limits);
    return attempt(() => convert(plain, type)) ?? plain;
  }
  const part = (key: string | number, partType: Type | undefined): Value => {
    const at = (container: unknown): unknown =>
      typeof container === "object" && container !== null && Object.hasOwn(container, key)
        ? Reflect.get(container, key)
        : undefined;
    return rebuilt(
      at(data) as Data | undefined,
      partType ?? dynamicType,
      masks.map((mask) => (at(mask) ?? false) as Mask),
      hidden,
      limits,
    );
  };
  // Which of a set's elements are the same cannot be told while any is unknown.
  if (type.kind === "set") return hidden;
  const element = isCollectionType(type) ? type.element : undefined;
  if (Array.isArray(data))
    return tupleValue(data.map((_, index) => part(index, type.kind === "tuple" ? type.elements[index] : element)));
  const keys = new Set(
    [data, ...masks].flatMap((each) => (typeof each === "object" && each !== null ? Object.keys(each) : [])),
  );
  return objectValue(
    new Map([...keys].map((key) => [key, part(key, type.kind === "object" ? type.attributes.get(key) : element)])),
  );
}
