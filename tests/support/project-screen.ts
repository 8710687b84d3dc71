import type { MethodInput } from '../../src-main/contract/methods.ts'
import type { App } from './app.ts'

/** Creates a project without review, opens it, and names the parts of its screen. */
export async function openProjectScreen({ page, call }: App, input: MethodInput<'projects.create'>) {
  const { id: projectId } = await call('projects.create', { review: false, ...input })
  await page.evaluate(`location.hash = '#/project/${projectId}'`)
  const main = page.getByRole('main')
  const graph = main.getByRole('application')
  return {
    projectId,
    main,
    graph,
    header: main.locator('header'),
    inspector: main.getByRole('complementary', { name: 'Task' }),
    overview: main.getByRole('complementary', { name: 'Overview' }),
    node: (title: string) => graph.getByRole('button').filter({ has: page.getByText(title, { exact: true }) }),
    button: (name: string) => page.getByRole('button', { name, exact: true }),
    task: (key: string) => call('tasks.get', { projectId, key }),
  }
}
