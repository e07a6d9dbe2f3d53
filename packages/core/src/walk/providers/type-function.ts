import { parameter, type HclFunction } from "@tfwalk/hcl/functions/define";
import { withMarks } from "@tfwalk/hcl/values/marking";
import { LIKELY_SECRET, NO_MARKS } from "@tfwalk/hcl/values/marks";
import { hasSecretType } from "@tfwalk/hcl/values/report";
import { dynamicType, stringType } from "@tfwalk/hcl/values/type";
import { formatType } from "@tfwalk/hcl/values/type-text";
import { nullValue, stringValue, unknownValue } from "@tfwalk/hcl/values/value";

/** As in `tofu console`, it exists only for expressions that are in no file. */
export const typeFunction: HclFunction = {
  description: "The type of a value, written as a type constraint.",
  parameters: [parameter("value", dynamicType, { null: true, unknown: "anywhere", marks: true })],
  returns: stringType,
  mayReturnNull: false,
  invoke([value = nullValue()]) {
    // OpenTofu would have the type from a provider's schema.
    const text =
      value.origin?.offline === true ? unknownValue(stringType, value.origin) : stringValue(formatType(value.type));
    return withMarks(text, value.deepMarks | (hasSecretType(value) ? LIKELY_SECRET : NO_MARKS));
  },
};
