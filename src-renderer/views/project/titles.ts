/** The titles of the tasks in a planner's reply that is still being written, and so cannot be parsed yet. */
export function titlesSoFar(reply: string): string[] {
  const [, tasks = ''] = reply.split('"tasks"')
  return Array.from(tasks.matchAll(/"title"\s*:\s*"((?:[^"\\]|\\.)*)"/g), ([, title = '']) =>
    title.replaceAll('\\"', '"'),
  )
}
