import './styles.css'
import { CSPProvider } from '@base-ui/react/csp-provider'
import { Tooltip } from '@base-ui/react/tooltip'
import { createRoot } from 'react-dom/client'
import { ErrorBoundary } from '../ui/error-boundary.tsx'
import { Toaster } from '../ui/toaster.tsx'
import { loadProjects } from './projects.ts'
import { Shell } from './shell.tsx'
import { loadTyped } from './stored.ts'
import { toastError } from './toast.ts'
// Replies are gathered from the start, also those that no view shows yet.
import './live.ts'

void loadProjects()
await loadTyped().catch(toastError)

createRoot(document.getElementById('root') as HTMLElement).render(
  <CSPProvider disableStyleElements>
    <Tooltip.Provider delay={500}>
      <ErrorBoundary>
        <Shell />
      </ErrorBoundary>
      <Toaster />
    </Tooltip.Provider>
  </CSPProvider>,
)
