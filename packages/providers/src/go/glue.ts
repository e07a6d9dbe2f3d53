import type { GoSource } from "./source";

/** A built library is a stored format. These names carry its version, and every later tfwalk must serve them. */
export const ABI = { module: "tfwalk1", describe: "tfwalk1_describe", call: "tfwalk1_call" } as const;

/** What `describe` writes. A function that cannot be offered has only `name` and `unfit`. */
export interface GoManifest {
  readonly file: string;
  readonly frozen: readonly string[];
  readonly functions: readonly {
    readonly name: string;
    readonly unfit?: string;
    readonly description?: string;
    readonly parameters?: readonly { readonly name: string; readonly type: unknown; readonly nullable: boolean }[];
    readonly variadic?: boolean;
    readonly returns?: unknown;
  }[];
}

/** The main package, which offers the functions of the package `library` as JSON in and JSON out. */
export function glueFor(filename: string, { functions, frozen }: GoSource): string {
  // JSON's escapes are Go's too.
  const text = (value: string): string => JSON.stringify(value.replaceAll("\ufeff", ""));
  const texts = (values: readonly string[]): string => `[]string{${values.map(text).join(", ")}}`;
  const entries = functions.map(
    ({ name, comment, parameters, isGeneric }) =>
      `\t{${text(name)}, ${text(comment)}, ${texts(parameters)}, ${isGeneric ? "nil" : `library.${name}`}},\n`,
  );
  const alias = functions.some(({ isGeneric }) => !isGeneric) ? "" : "_ ";
  const generated = `const file = ${text(filename)}\n\nvar frozen = ${texts(frozen)}\n\nvar entries = []entry{\n${entries.join("")}}\n`;
  return `package main\n\nimport ${alias}"tfwalk/library"\n${RUNTIME}\n${generated}`;
}

const RUNTIME = String.raw`
import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"math"
	"math/big"
	"reflect"
	"runtime"
	"strconv"
	"strings"
	"unicode"
	"unicode/utf8"
	"unsafe"
)

type entry struct {
	name, comment string
	parameters    []string
	function      any
}

type object = map[string]any

func main() {}

//go:wasmimport ${ABI.module} read
func read(into unsafe.Pointer)

//go:wasmimport ${ABI.module} write
func write(from unsafe.Pointer, size uint32)

func send(answer object) {
	data, _ := json.Marshal(answer)
	write(unsafe.Pointer(&data[0]), uint32(len(data)))
}

//go:wasmexport ${ABI.describe}
func describe() {
	functions := []object{}
	for _, one := range entries {
		described, err := signature(one)
		if err != nil {
			described = object{"unfit": err.Error()}
		}
		described["name"] = one.name
		functions = append(functions, described)
	}
	send(object{"file": file, "frozen": frozen, "functions": functions})
}

func signature(one entry) (object, error) {
	if one.function == nil {
		return nil, errors.New("it has type parameters; wrap it in a function that has none")
	}
	t := reflect.TypeOf(one.function)
	failure := reflect.TypeOf((*error)(nil)).Elem()
	if t.NumOut() == 0 || t.NumOut() > 2 || t.Out(0) == failure || (t.NumOut() == 2 && t.Out(1) != failure) {
		return nil, errors.New("it must return one value, or one value and an error")
	}
	parameters := []object{}
	for i := 0; i < t.NumIn(); i++ {
		name, in := "argument"+strconv.Itoa(i+1), parameterType(t, i)
		if i < len(one.parameters) && one.parameters[i] != "_" {
			name = one.parameters[i]
		}
		described, err := typeOf(in, nil)
		if err != nil {
			return nil, err
		}
		nullable := in.Kind() == reflect.Pointer || in.Kind() == reflect.Interface
		parameters = append(parameters, object{"name": name, "type": described, "nullable": nullable})
	}
	returns, err := typeOf(t.Out(0), nil)
	return object{"description": one.comment, "parameters": parameters, "variadic": t.IsVariadic(), "returns": returns}, err
}

func parameterType(t reflect.Type, i int) reflect.Type {
	if t.IsVariadic() && i >= t.NumIn()-1 {
		return t.In(t.NumIn() - 1).Elem()
	}
	return t.In(i)
}

// fieldsOf gives the index of each exported field by the name of its attribute.
func fieldsOf(t reflect.Type) map[string]int {
	fields := map[string]int{}
	for i := 0; i < t.NumField(); i++ {
		field := t.Field(i)
		name := field.Tag.Get("tf")
		if name == "" {
			first, size := utf8.DecodeRuneInString(field.Name)
			name = string(unicode.ToLower(first)) + field.Name[size:]
		}
		if field.IsExported() && name != "-" {
			fields[name] = i
		}
	}
	return fields
}

func typeOf(t reflect.Type, around []reflect.Type) (any, error) {
	for _, outer := range around {
		if outer == t {
			return nil, fmt.Errorf("the type %s contains itself, which no OpenTofu type can", t)
		}
	}
	around = append(around, t)
	zero := reflect.Zero(t)
	switch kind := t.Kind(); {
	case kind == reflect.String:
		return "string", nil
	case kind == reflect.Bool:
		return "bool", nil
	case zero.CanInt() || zero.CanUint() || zero.CanFloat():
		return "number", nil
	case kind == reflect.Interface && t.NumMethod() == 0:
		return "dynamic", nil
	case kind == reflect.Pointer:
		return typeOf(t.Elem(), around)
	case kind == reflect.Slice || (kind == reflect.Map && t.Key().Kind() == reflect.String):
		element, err := typeOf(t.Elem(), around)
		// The items of a list or a map have one type, and those of a []any need not.
		if text, _ := json.Marshal(element); err != nil || bytes.Contains(text, []byte(":\"dynamic\"")) || element == "dynamic" {
			return "dynamic", err
		}
		if kind == reflect.Map {
			return []any{"map", element}, nil
		}
		return []any{"list", element}, nil
	case kind == reflect.Struct && (t.NumField() == 0 || len(fieldsOf(t)) > 0):
		attributes := object{}
		for name, i := range fieldsOf(t) {
			var err error
			if attributes[name], err = typeOf(t.Field(i).Type, around); err != nil {
				return nil, err
			}
		}
		return []any{"object", attributes}, nil
	}
	return nil, fmt.Errorf("OpenTofu has no type for %s", t)
}

//go:wasmexport ${ABI.call}
func call(index uint32, size uint32) {
	defer func() {
		if cause := recover(); cause != nil {
			send(object{"error": placeOfPanic() + "panic: " + fmt.Sprint(cause)})
		}
	}()
	input := make([]byte, size)
	read(unsafe.Pointer(&input[0]))
	decoder := json.NewDecoder(bytes.NewReader(input))
	decoder.UseNumber()
	var given []any
	if err := decoder.Decode(&given); err != nil {
		panic(err)
	}
	function := reflect.ValueOf(entries[index].function)
	arguments := make([]reflect.Value, len(given))
	for i, data := range given {
		arguments[i] = reflect.New(parameterType(function.Type(), i)).Elem()
		if err := fill(arguments[i], data); err != nil {
			send(object{"error": err.Error(), "argument": i})
			return
		}
	}
	results := function.Call(arguments)
	if len(results) == 2 && !results[1].IsNil() {
		send(object{"error": results[1].Interface().(error).Error()})
	} else if data, err := dataOf(results[0], 0); err != nil {
		send(object{"error": "the result " + err.Error()})
	} else {
		send(object{"value": data})
	}
}

func placeOfPanic() string {
	for skip := 0; ; skip++ {
		_, path, line, ok := runtime.Caller(skip)
		if !ok {
			return ""
		}
		if strings.HasSuffix(path, "library/library.go") {
			return file + ":" + strconv.Itoa(line) + ": "
		}
	}
}

func fill(into reflect.Value, data any) error {
	t, kind := into.Type(), into.Kind()
	switch {
	case data == nil && (kind == reflect.Pointer || kind == reflect.Interface || kind == reflect.Slice || kind == reflect.Map):
		return nil
	case data == nil:
		return fmt.Errorf("a null cannot be a Go %s; only a pointer takes one", t)
	case kind == reflect.Pointer:
		into.Set(reflect.New(t.Elem()))
		return fill(into.Elem(), data)
	case kind == reflect.Interface:
		natural := reflect.New(reflect.TypeOf(data)).Elem()
		if _, ok := data.(json.Number); ok {
			natural = reflect.New(reflect.TypeOf(0.0)).Elem()
		}
		err := fill(natural, data)
		into.Set(natural)
		return err
	}
	switch data := data.(type) {
	case string, bool:
		if given := reflect.ValueOf(data); given.Kind() == kind {
			into.Set(given.Convert(t))
			return nil
		}
	case json.Number:
		return fillNumber(into, string(data))
	case []any:
		if kind == reflect.Slice {
			into.Set(reflect.MakeSlice(t, len(data), len(data)))
			for i, item := range data {
				if err := fill(into.Index(i), item); err != nil {
					return err
				}
			}
			return nil
		}
	case object:
		if kind == reflect.Map || kind == reflect.Struct {
			return fillMembers(into, data)
		}
	}
	return fmt.Errorf("a part of it does not fit a Go %s", t)
}

func fillMembers(into reflect.Value, data object) error {
	t := into.Type()
	if t.Kind() == reflect.Struct {
		for name, i := range fieldsOf(t) {
			if err := fill(into.Field(i), data[name]); err != nil {
				return fmt.Errorf("attribute %q: %w", name, err)
			}
		}
		return nil
	}
	into.Set(reflect.MakeMapWithSize(t, len(data)))
	for key, item := range data {
		element := reflect.New(t.Elem()).Elem()
		if err := fill(element, item); err != nil {
			return err
		}
		into.SetMapIndex(reflect.ValueOf(key).Convert(t.Key()), element)
	}
	return nil
}

func fillNumber(into reflect.Value, digits string) error {
	whole, isWhole := new(big.Int).SetString(digits, 10)
	switch {
	case into.CanFloat():
		if float, err := strconv.ParseFloat(digits, into.Type().Bits()); err == nil {
			into.SetFloat(float)
			return nil
		}
	case into.CanInt() && isWhole && whole.IsInt64() && !into.OverflowInt(whole.Int64()):
		into.SetInt(whole.Int64())
		return nil
	case into.CanUint() && isWhole && whole.IsUint64() && !into.OverflowUint(whole.Uint64()):
		into.SetUint(whole.Uint64())
		return nil
	}
	return fmt.Errorf("a number in it does not fit a Go %s", into.Type())
}

func dataOf(value reflect.Value, depth int) (data any, err error) {
	switch kind := value.Kind(); {
	case depth > 1000:
		return nil, errors.New("contains itself, or nests too deeply")
	case kind == reflect.Pointer || kind == reflect.Interface:
		if value.IsNil() {
			return nil, nil
		}
		return dataOf(value.Elem(), depth+1)
	case kind == reflect.String:
		return value.String(), checkText(value.String())
	case kind == reflect.Bool:
		return value.Bool(), nil
	case value.CanInt():
		return value.Int(), nil
	case value.CanUint():
		return value.Uint(), nil
	case value.CanFloat():
		if math.IsNaN(value.Float()) || math.IsInf(value.Float(), 0) {
			return nil, errors.New("holds NaN or an infinity")
		}
		return json.Number(strconv.FormatFloat(value.Float(), 'g', -1, value.Type().Bits())), nil
	case kind == reflect.Slice:
		items := make([]any, value.Len())
		for i := 0; i < len(items) && err == nil; i++ {
			items[i], err = dataOf(value.Index(i), depth+1)
		}
		return items, err
	case kind == reflect.Map && value.Type().Key().Kind() == reflect.String:
		members := object{}
		for at := value.MapRange(); err == nil && at.Next(); {
			if err = checkText(at.Key().String()); err == nil {
				members[at.Key().String()], err = dataOf(at.Value(), depth+1)
			}
		}
		return members, err
	case kind == reflect.Struct && (value.NumField() == 0 || len(fieldsOf(value.Type())) > 0):
		members := object{}
		for name, i := range fieldsOf(value.Type()) {
			if members[name], err = dataOf(value.Field(i), depth+1); err != nil {
				break
			}
		}
		return members, err
	}
	return nil, fmt.Errorf("holds a %s, for which OpenTofu has no type", value.Type())
}

func checkText(text string) error {
	if !utf8.ValidString(text) {
		return errors.New("holds a string that is not UTF-8")
	}
	return nil
}
`;
