import { Component, type ReactNode } from 'react'
import { toErrorShape } from '../../src-main/contract/errors.ts'
import { ErrorState } from './states.tsx'

/** Keeps a fault in one view from taking the window with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, { cause?: string }> {
  override state: { cause?: string } = {}

  static getDerivedStateFromError(error: unknown): { cause: string } {
    return { cause: toErrorShape(error).message }
  }

  override render(): ReactNode {
    const { cause } = this.state
    if (cause === undefined) return this.props.children
    const next = `Your projects are safe, and runs go on. The cause: ${cause}`
    return (
      <ErrorState
        error={{ code: 'internal', message: 'This view could not be shown.', next }}
        retry={() => location.reload()}
      />
    )
  }
}
