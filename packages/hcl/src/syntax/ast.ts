import type { Range } from "../diagnostics/range";

export interface Body {
  readonly attributes: readonly Attribute[];
  readonly blocks: readonly Block[];
  readonly range: Range;
}

export interface Attribute {
  readonly name: string;
  readonly expression: Expression;
  /** From the name to the end of the expression. */
  readonly range: Range;
}

export interface Block {
  readonly type: string;
  readonly labels: readonly string[];
  readonly body: Body;
  /** The type and the labels. The block ends where its body does. */
  readonly range: Range;
}

/** Long flat chains are lists, never nested nodes, so a tree is no deeper than the nesting limit allows. */
export type Expression =
  | Literal
  | Traversal
  | AccessExpression
  | CallExpression
  | TemplateExpression
  | TupleExpression
  | ObjectExpression
  | ForExpression
  | ConditionalExpression
  | BinaryExpression
  | UnaryExpression
  | ParenthesesExpression
  | InvalidExpression;

/** A quoted string or heredoc with nothing to interpolate is a string literal. Its value is not yet normalised. */
export type Literal =
  | { readonly kind: "string"; readonly value: string; readonly range: Range }
  | { readonly kind: "number"; readonly digits: string; readonly range: Range }
  | { readonly kind: "bool"; readonly value: boolean; readonly range: Range }
  | { readonly kind: "null"; readonly range: Range };

/** A name with the attributes and literal indexes that follow it directly: `module.a["x"].id`. */
export interface Traversal {
  readonly kind: "traversal";
  readonly name: string;
  readonly steps: readonly StaticStep[];
  readonly range: Range;
}

/** Steps that are not part of a traversal: in `var.a[local.i].id`, those from `[local.i]` on. */
export interface AccessExpression {
  readonly kind: "access";
  readonly source: Expression;
  readonly steps: readonly Step[];
  readonly range: Range;
}

export type StaticStep = AttributeStep | IndexStep<Literal>;
export type Step = AttributeStep | IndexStep | SplatStep;

export interface AttributeStep {
  readonly kind: "attribute";
  readonly name: string;
  readonly range: Range;
}

export interface IndexStep<Key extends Expression = Expression> {
  readonly kind: "index";
  readonly key: Key;
  readonly range: Range;
}

/** `[*]` or `.*`, with the steps that apply to each element. */
export interface SplatStep {
  readonly kind: "splat";
  readonly each: readonly Step[];
  readonly range: Range;
}

export interface CallExpression {
  readonly kind: "call";
  /** With its namespaces and no spaces: `upper`, `provider::aws::arn_parse`. */
  readonly name: string;
  readonly args: readonly Expression[];
  /** The last argument is followed by `...`. */
  readonly expandLast: boolean;
  readonly range: Range;
}

/** Indents and the whitespace around `~` are already stripped from the parts. */
export interface TemplateExpression {
  readonly kind: "template";
  readonly parts: readonly TemplatePart[];
  /** The template is one `${…}` and nothing else, so its value is not converted to a string. */
  readonly unwrap: boolean;
  readonly range: Range;
}

export type TemplatePart = Expression | IfDirective | ForDirective;

export interface IfDirective {
  readonly kind: "if-directive";
  readonly condition: Expression;
  readonly whenTrue: readonly TemplatePart[];
  readonly whenFalse: readonly TemplatePart[];
  readonly range: Range;
}

export interface ForDirective {
  readonly kind: "for-directive";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  readonly body: readonly TemplatePart[];
  readonly range: Range;
}

export interface TupleExpression {
  readonly kind: "tuple";
  readonly items: readonly Expression[];
  readonly range: Range;
}

export interface ObjectExpression {
  readonly kind: "object";
  readonly items: readonly ObjectItem[];
  readonly range: Range;
}

/** A key that is one bare name is a string literal. `a.b` stays a traversal, which is an error to evaluate. */
export interface ObjectItem {
  readonly key: Expression;
  readonly value: Expression;
}

export interface ForExpression {
  readonly kind: "for";
  readonly keyName: string | undefined;
  readonly valueName: string;
  readonly collection: Expression;
  /** Present when the result is an object. */
  readonly key: Expression | undefined;
  readonly value: Expression;
  readonly condition: Expression | undefined;
  /** The value is followed by `...`. */
  readonly group: boolean;
  readonly range: Range;
}

export interface ConditionalExpression {
  readonly kind: "conditional";
  readonly condition: Expression;
  readonly whenTrue: Expression;
  readonly whenFalse: Expression;
  readonly range: Range;
}

export type BinaryOperator = "||" | "&&" | "==" | "!=" | "<" | "<=" | ">" | ">=" | "+" | "-" | "*" | "/" | "%";

/** Operators of one precedence, applied from left to right. */
export interface BinaryExpression {
  readonly kind: "binary";
  readonly first: Expression;
  readonly rest: readonly { readonly operator: BinaryOperator; readonly operand: Expression }[];
  readonly range: Range;
}

export interface UnaryExpression {
  readonly kind: "unary";
  readonly operator: "!" | "-";
  readonly operand: Expression;
  readonly range: Range;
}

export interface ParenthesesExpression {
  readonly kind: "parentheses";
  readonly inner: Expression;
  readonly range: Range;
}

/** Stands where the parser reported an error. */
export interface InvalidExpression {
  readonly kind: "invalid";
  readonly range: Range;
}
