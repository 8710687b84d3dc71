import type { OfficePackage } from '../../write/office/package.ts'
import { elementsIn, markupOf, type Node, parseTree, setAttribute } from './tree.ts'

/** The parts of a package, each parsed once and stored again only if it was changed. */
export interface OpenParts {
  /** The document or the presentation. */
  main: string
  rootOf: (path: string) => Node
  /** The paths that `from` links to as one of these types. */
  linked: (from: string, ...types: string[]) => string[]
  save: () => Uint8Array
}

/** New elements are written with `prefix`, which a part that some other program wrote may not declare. */
export function openParts(file: OfficePackage, prefix: string, namespace: string): OpenParts {
  const trees = new Map<string, Node>()
  const linked: OpenParts['linked'] = (from, ...types) =>
    types.flatMap((type) => file.links(from, type).map(({ target }) => target))
  const [main] = linked('/', 'officeDocument')
  if (!main) throw new Error('The archive has no main part.')

  function rootOf(path: string): Node {
    const tree = trees.get(path) ?? parseTree(file.text(path))
    trees.set(path, tree)
    const [root] = elementsIn(tree)
    if (!root) throw new Error(`${path} is missing.`)
    return root
  }

  return {
    main,
    rootOf,
    linked,
    save() {
      for (const [path, tree] of trees) {
        if (markupOf(tree) === file.text(path)) continue
        if (!rootOf(path).open.includes(`xmlns:${prefix}=`)) setAttribute(rootOf(path), `xmlns:${prefix}`, namespace)
        file.put(path, Buffer.from(markupOf(tree)))
      }
      return file.zipEdited()
    },
  }
}
