import { Toast } from '@base-ui/react/toast'
import { CircleAlert, X } from 'lucide-react'
import type { ReactNode } from 'react'
import { toastManager } from '../app/toast.ts'
import { Button } from './button.tsx'

export function Toaster(): ReactNode {
  return (
    <Toast.Provider toastManager={toastManager}>
      <Toast.Portal>
        <Toast.Viewport className="fixed right-4 bottom-4 z-50 flex w-88 flex-col-reverse gap-2 outline-none">
          <Toasts />
        </Toast.Viewport>
      </Toast.Portal>
    </Toast.Provider>
  )
}

function Toasts(): ReactNode {
  return Toast.useToastManager().toasts.map((toast) => (
    <Toast.Root
      key={toast.id}
      toast={toast}
      swipeDirection={[]}
      className="popup flex items-start gap-2 py-2 pr-2 pl-3 data-limited:hidden"
    >
      {toast.type === 'error' && <CircleAlert className="mt-1.25 size-3.5 text-fail" />}
      <div className="min-w-0 grow py-0.5 wrap-break-word">
        <Toast.Title render={<p />} className="line-clamp-6 font-medium" />
        <Toast.Description className="text-muted" />
      </div>
      <Toast.Action render={<Button size="sm" />} />
      <Toast.Close render={<Button variant="ghost" size="sm" icon={X} aria-label="Dismiss" />} />
    </Toast.Root>
  ))
}
