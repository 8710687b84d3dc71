import type { Settings } from '../../src-main/contract/settings.ts'

const systemIsDark = matchMedia('(prefers-color-scheme: dark)')

function paint(): void {
  const chosen = localStorage.getItem('theme') ?? 'system'
  const theme = chosen === 'dark' || (chosen === 'system' && systemIsDark.matches) ? 'dark' : 'light'
  document.documentElement.dataset.theme = theme
}
systemIsDark.addEventListener('change', paint)
paint()

/** A copy of the setting is kept here, so that the first frame is right before the engine answers. */
export function applyTheme(theme: Settings['theme']): void {
  localStorage.setItem('theme', theme)
  paint()
}
