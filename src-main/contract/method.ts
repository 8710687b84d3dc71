import { z } from 'zod'
import { plainIssue } from './plain-issues.ts'

// Every table of methods imports this module, so the wording is set before any input is checked.
z.config({ customError: plainIssue })

export interface Method<Input extends z.ZodType = z.ZodType, Result = unknown> {
  input: Input
  /** Never set: it only carries the type. */
  result?: Result
}

type MethodTable = Record<string, Method>

/** What a feature supplies for its part of the method table. Input arrives validated. */
export type Handlers<Table extends MethodTable> = {
  [Name in keyof Table]: (
    input: z.output<Table[Name]['input']>,
  ) => ResultOf<Table[Name]> | Promise<ResultOf<Table[Name]>>
}

export type ResultOf<M> = M extends Method<z.ZodType, infer Result> ? Result : never

/** Declares a method: `method({ id }).returns<Thing>()`. Unknown fields are refused. */
export function method<Shape extends z.ZodRawShape>(
  shape: Shape,
): { returns: <Result = void>() => Method<z.ZodObject<Shape, z.core.$strict>, Result> } {
  // A command calls few of the methods, so each schema is built on first use.
  let input: z.ZodObject<Shape, z.core.$strict> | undefined
  return {
    returns: () => ({
      get input() {
        return (input ??= z.strictObject(shape))
      },
    }),
  }
}

export const id = z.string().min(1).max(500)
