import { ValueError } from "../diagnostics/failure";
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
  list: withdrawn("tolist([...])"),
  map: withdrawn("tomap({...})"),
  tobool: conversion(boolType),
  tolist: conversion(listType(dynamicType)),
  tomap: conversion(mapType(dynamicType)),
  tonumber: conversion(numberType),
  toset: conversion(setType(dynamicType)),
  tostring: conversion(stringType),
};
