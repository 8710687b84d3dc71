// better-sqlite3 ships its binaries and says `gypfile: false`, but npm leaves that out of the lockfile and so runs
// node-gyp, which fails without Python and a compiler. npm does read the field from there, so it is put back.
import { readFileSync, writeFileSync } from 'node:fs'

const lock = readFileSync('package-lock.json', 'utf8')
const mended = lock.replace(/"node_modules\/better-sqlite3": \{(\s+)(?="version")/, '$&"gypfile": false,$1')
if (mended !== lock) writeFileSync('package-lock.json', mended)
