// The package ships no types. This is the part that xml.ts uses.
declare module 'saxen' {
  export class Parser {
    on(event: 'openTag', listener: (name: string, attributes: () => Record<string, string>) => void): this
    on(event: 'closeTag' | 'text' | 'cdata', listener: (nameOrText: string) => void): this
    /** Throws for XML that is not well formed. */
    parse(xml: string): void
  }
}
