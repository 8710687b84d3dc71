// The project's own rules for oxlint.

/** As much of a syntax tree's node as the rules look at. */
interface Node {
  type: string
  name?: string
  arguments?: Node[]
  callee?: Node
  property?: Node
}

interface Context {
  sourceCode: { getText: (node: Node) => string }
  report: (problem: { node: Node; message: string }) => void
}

const SETS_STATUS = /(?:[{,]\s*['"]?status['"]?\s*[:,}]|^['"]status['"]$)/
const CHANGES_TABLE = /\.(?:updateTable|insertInto|replaceInto)\(['"](?:tasks|projects)['"]\)/
const SQL_SETS_STATUS = /\bupdate\s+(?:tasks|projects)\s+set\b(?:(?!\bwhere\b)[^])*\bstatus\s*=/i

/** Refuses a write to the status of a task or a project. It is turned off for the file of transitions. */
function statusWrites({ sourceCode, report }: Context): Record<string, (node: Node) => void> {
  const refuse = (node: Node): void =>
    report({ node, message: 'Only plans/run/transitions.ts writes a status. Call moveTask or moveProject.' })
  function checkSql(node: Node): void {
    if (SQL_SETS_STATUS.test(sourceCode.getText(node))) refuse(node)
  }
  return {
    ImportSpecifier(node) {
      if (/^write(?:Task|Project)\b/.test(sourceCode.getText(node))) refuse(node)
    },
    CallExpression(node) {
      const { callee, arguments: given = [] } = node
      const writesRow =
        /^update(?:Task|Project)$/.test(callee?.name ?? '') ||
        (callee &&
          /^(?:set|values)$/.test(callee.property?.name ?? '') &&
          CHANGES_TABLE.test(sourceCode.getText(callee)))
      if (writesRow && given.some((argument) => SETS_STATUS.test(sourceCode.getText(argument)))) refuse(node)
    },
    Literal: checkSql,
    TemplateLiteral: checkSql,
  }
}

export default { meta: { name: 'muster' }, rules: { 'no-status-write': { create: statusWrites } } }
