import { ValueError } from "../diagnostics/failure";
import { applyConstraint, type TypeConstraint } from "../values/constraint";
import { convert } from "../values/convert";
import { boolType, dynamicType, listType, mapType, numberType, setType, stringType, type Type } from "../values/type";
import { describeType } from "../values/type-text";
import { blaming } from "./arguments";
import { defineFunction, parameter, type HclFunction } from "./define";

function conversion(type: Type): HclFunction {
  return defineFunction({
    description: `Converts a value to a ${describeType(type)}.`,
    parameters: [parameter("value", dynamicType, { null: true, unknown: "inside", marks: true })],
    returns: (args) => {
      // An unknown of a type that can never convert fails here.
      for (const value of args) blaming(0, () => convert(value, type));
      return type;
    },
    mayReturnNull: true,
    run: (value) => blaming(0, () => convert(value, type)),
  });
}

const CONVERT = "Converts a value to a type, which is written as that of a variable.";
const anyValue = parameter("value", dynamicType, { null: true, unknown: "anywhere", marks: true });

function convertTo(constraint: TypeConstraint): HclFunction {
  return defineFunction({
    description: CONVERT,
    parameters: [anyValue],
    returns: dynamicType,
    mayReturnNull: true,
    run: (value) => blaming(0, () => applyConstraint(value, constraint)),
  });
}

const convertFunction: HclFunction = {
  description: CONVERT,
  parameters: [anyValue, parameter("type", dynamicType)],
  returns: dynamicType,
  withType: convertTo,
  // Only a call that expands its arguments with ... gets here.
  invoke() {
    throw new ValueError("it must be a type, written out", 1);
  },
};

function withdrawn(advice: string): HclFunction {
  function fail(): never {
    throw new ValueError(`this function no longer exists; write ${advice} instead`);
  }
  return defineFunction({
    description: `Always fails. Write ${advice} instead.`,
    parameters: [],
    variadic: parameter("values", dynamicType, { null: true, unknown: "anywhere" }),
    returns: fail,
    run: fail,
  });
}

export const conversionFunctions: Readonly<Record<string, HclFunction>> = {
  convert: convertFunction,
  list: withdrawn("tolist([...])"),
  map: withdrawn("tomap({...})"),
  tobool: conversion(boolType),
  tolist: conversion(listType(dynamicType)),
  tomap: conversion(mapType(dynamicType)),
  tonumber: conversion(numberType),
  toset: conversion(setType(dynamicType)),
  tostring: conversion(stringType),
};
