import type { JSONSchema7, LanguageModelV4FunctionTool } from '@ai-sdk/provider'
import { z } from 'zod'
import type { Tool } from '../../tools/tool.ts'
import { asObjectSchema } from './declare/object-schema.ts'

interface Declared {
  declaration: LanguageModelV4FunctionTool
  size: number
}

const declared = new WeakMap<Tool, Declared>()

export function jsonSchemaOf(schema: z.ZodType): JSONSchema7 {
  const { $schema: _, ...rest } = z.toJSONSchema(schema, {
    io: 'input',
    target: 'draft-7',
    // Zod spells out the bounds of a safe integer, which costs tokens and swells a local server's grammar.
    override({ jsonSchema }) {
      if (jsonSchema.maximum === Number.MAX_SAFE_INTEGER) delete jsonSchema.maximum
      if (jsonSchema.minimum === Number.MIN_SAFE_INTEGER) delete jsonSchema.minimum
    },
  })
  return rest as JSONSchema7
}

/** A tool as the model is told of it. */
export function declareTool(tool: Tool): Declared {
  let known = declared.get(tool)
  if (!known) {
    const { name, description, input, inputSchema = jsonSchemaOf(input) } = tool
    const declaration = { type: 'function', name, description, inputSchema: asObjectSchema(inputSchema) } as const
    declared.set(tool, (known = { declaration, size: Buffer.byteLength(JSON.stringify(declaration)) }))
  }
  return known
}
