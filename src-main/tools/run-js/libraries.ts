import { readFileSync } from 'node:fs'
import { createRequire } from 'node:module'
import { join } from 'node:path'

/** Each name's package, and the file that it loads, from the folder of that package's main file. */
const FILES: Record<string, [installed: string, file: string]> = {
  pptxgenjs: ['pptxgenjs', 'pptxgen.cjs.js'],
  docx: ['docx', 'index.umd.cjs'],
  'docx/charts': ['docx', 'charts.umd.cjs'],
  exceljs: ['exceljs', 'dist/exceljs.bare.min.js'],
  xlsx: ['@e965/xlsx', 'dist/xlsx.mini.min.js'],
  'pdf-lib': ['@cantoo/pdf-lib', '../dist/pdf-lib.min.js'],
  fontkit: ['@cantoo/fontkit', 'fontkit.umd.min.js'],
  jszip: ['jszip', '../dist/jszip.min.js'],
  buffer: ['buffer/', 'index.js'],
  'base64-js': ['base64-js', 'index.js'],
  ieee754: ['ieee754', 'index.js'],
  'fonts/regular': ['pdfjs-dist/package.json', 'standard_fonts/LiberationSans-Regular.ttf'],
  'fonts/bold': ['pdfjs-dist/package.json', 'standard_fonts/LiberationSans-Bold.ttf'],
}

/** The file behind a name that a script requires. No other file of this machine can be named. */
export function readLibrary(name: string): Buffer {
  const [installed, file] = (Object.hasOwn(FILES, name) && FILES[name]) || []
  if (!installed || !file)
    throw new Error(
      `There is no module "${name}" here. There are pptxgenjs, docx, exceljs, xlsx, pdf-lib, jszip, fs and path.`,
    )
  return readFileSync(join(createRequire(import.meta.url).resolve(installed), '..', file))
}

const IMPORT =
  /(?<=^|;)[ \t]*import\s+(?:([\w$]+)\s*,?\s*)?(?:\*\s*as\s+([\w$]+)|(\{[^}]*\}))?\s*from\s*(["'][^"'\n]+["']);?/gm

/** Turns `import` statements into `require`, line for line. As a module, the code would have no last expression. */
export function withoutImports(code: string): string {
  return code.replaceAll(IMPORT, (whole: string, main?: string, all?: string, some?: string, name = '') => {
    const bound = [main, all, some?.replaceAll(/\s+as\s+/g, ': ').replaceAll(/\/\/.*|\n/g, ' ')].filter(Boolean)
    return `const ${bound.map((one) => `${one} = globalThis.require(${name})`).join(', ')};${whole.replaceAll(/[^\n]/g, '')}`
  })
}
