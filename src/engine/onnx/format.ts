/** Writes a graph in ONNX's protobuf format. */
import protobuf from 'protobufjs';
import { bytesOf } from '../../core/tensor.js';
import type { AttributeValue, Constant, Graph, GraphNode } from '../graph.js';

/** The fields of onnx.proto that we write, with their numbers there. */
const SCHEMA = `
  syntax = "proto2";
  message Model { optional int64 irVersion = 1; optional Graph graph = 7; repeated Opset opsets = 8; }
  message Opset { optional string domain = 1; optional int64 version = 2; }
  message Graph {
    repeated Node nodes = 1; optional string name = 2; repeated Tensor constants = 5;
    repeated Value inputs = 11; repeated Value outputs = 12; repeated Value declared = 13;
  }
  message Node {
    repeated string inputs = 1; repeated string outputs = 2; optional string operator = 4;
    repeated Attribute attributes = 5; optional string domain = 7;
  }
  message Attribute {
    optional string name = 1; optional float float = 2; optional int64 int = 3; optional bytes text = 4;
    repeated int64 ints = 8; optional int32 type = 20;
  }
  message Tensor {
    repeated int64 shape = 1; optional int32 elementType = 2; optional string name = 8; optional bytes data = 9;
    repeated Entry externalData = 13; optional int32 dataLocation = 14;
  }
  message Entry { optional string key = 1; optional string value = 2; }
  message Value { optional string name = 1; optional Type type = 2; }
  message Type { optional TensorType tensor = 1; optional SequenceType sequence = 4; }
  message SequenceType { optional Type element = 1; }
  message TensorType { optional int32 elementType = 1; optional Shape shape = 2; }
  message Shape { repeated Axis axes = 1; }
  message Axis { optional int64 length = 1; optional string name = 2; }
`;
const Model = protobuf.parse(SCHEMA).root.lookupType('Model');

const IR_VERSION = 9;
const OPSET = 20;
const EXTERNAL_LOCATION = 1;
const ATTRIBUTE_TYPES = { float: 1, int: 2, text: 3, ints: 7 };
export const ELEMENT_TYPES: Record<string, number> = { float32: 1, int32: 6, int64: 7, bool: 9 };

/** Larger constants stay outside the protobuf, where parsing would copy them twice more. */
const MAX_INLINE_BYTES = 1024;

export interface EncodedModel {
  model: Uint8Array;
  externalData: { path: string; data: Uint8Array }[];
}

function encodeAttribute([name, value]: [string, AttributeValue]): object {
  if (Array.isArray(value)) return { name, type: ATTRIBUTE_TYPES.ints, ints: value };
  if (typeof value === 'string') return { name, type: ATTRIBUTE_TYPES.text, text: Buffer.from(value) };
  if (typeof value === 'number') return { name, type: ATTRIBUTE_TYPES.int, int: value };
  return { name, type: ATTRIBUTE_TYPES.float, float: value.float };
}

function encodeType(dtype: string, shape?: (number | string)[]): object {
  const axes = shape?.map((axis) => (typeof axis === 'string' ? { name: axis } : { length: axis }));
  return { tensor: { elementType: ELEMENT_TYPES[dtype], shape: axes && { axes } } };
}

/** This output comes first and is no tensor, so that the runtime copies none of the others. See `in-place.ts`. */
export const SENTINEL_OUTPUT: GraphNode = { operator: 'SequenceEmpty', inputs: [], output: 'sentinel', attributes: {} };

export function encodeModel(graph: Graph, hasSentinel: boolean): EncodedModel {
  const externalData: EncodedModel['externalData'] = [];
  const encodeConstant = ({ name, dtype, shape, data }: Constant): object => {
    const tensor = { name, shape, elementType: ELEMENT_TYPES[dtype] };
    if (data.byteLength <= MAX_INLINE_BYTES) return { ...tensor, data: bytesOf(data) };
    const path = `constant${externalData.length}`;
    externalData.push({ path, data: bytesOf(data) });
    return { ...tensor, dataLocation: EXTERNAL_LOCATION, externalData: [{ key: 'location', value: path }] };
  };
  const model = Model.encode({
    irVersion: IR_VERSION,
    opsets: [{ domain: '', version: OPSET }],
    graph: {
      name: 'traced',
      nodes: [...graph.nodes, ...(hasSentinel ? [SENTINEL_OUTPUT] : [])].map(
        ({ operator, inputs, output, secondOutput, attributes }) => ({
          operator,
          inputs,
          outputs: secondOutput ? [output, secondOutput] : [output],
          attributes: Object.entries(attributes).map(encodeAttribute),
        }),
      ),
      constants: graph.constants.map(encodeConstant),
      inputs: Object.entries(graph.inputs).map(([name, { dtype, shape }]) => ({
        name,
        type: encodeType(dtype, shape),
      })),
      declared: Array.from(graph.declared, ([name, shape]) => ({ name, type: encodeType('float32', shape) })),
      outputs: [
        ...(hasSentinel
          ? [{ name: SENTINEL_OUTPUT.output, type: { sequence: { element: encodeType('float32') } } }]
          : []),
        ...Object.values(graph.outputs).map(({ value, dtype }) => ({ name: value, type: encodeType(dtype) })),
      ],
    },
  }).finish();
  return { model, externalData };
}
