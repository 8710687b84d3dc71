import { type ReactNode, useEffect } from 'react'
import { useSettings } from './data.ts'
import { CurrentView } from './routes.tsx'
import { applyTheme } from './theme.ts'

export function Shell(): ReactNode {
  const theme = useSettings().data?.theme
  useEffect(() => theme && applyTheme(theme), [theme])
  return (
    <div className="flex h-full">
      <main className="min-w-0 grow">
        <CurrentView />
      </main>
    </div>
  )
}
