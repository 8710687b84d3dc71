import { type ReactNode, useState } from 'react'
import { call } from '../../app/client.ts'
import { attempt, useAction } from '../../app/toast.ts'
import { Button } from '../../ui/button.tsx'

/** Opens an MCP server's sign-in in the browser. While that is open, the button leads to the same page again. */
export function SignInButton({ name }: { name: string }): ReactNode {
  const [page, setPage] = useState<string>()
  const open = (url: string): void => void window.open(url, '_blank', 'noopener,noreferrer')
  const [start, starting] = useAction(async () => {
    const { url } = await call('mcp.signIn', { name })
    setPage(url)
    open(url)
    attempt(() => call('mcp.awaitSignIn', { name }).finally(() => setPage(undefined)))
  })
  return (
    <Button variant="primary" busy={starting} onClick={() => (page ? open(page) : start())}>
      {page ? 'Open the sign-in again' : 'Sign in'}
    </Button>
  )
}
