import { XlsxViewer } from '@silurus/ooxml/xlsx'
import { type ReactNode, useEffect, useRef, useState } from 'react'

/** The real sheets, with their formats and charts. `fallback` stands in where the viewer cannot open the file. */
export function WorkbookPreview({ base64, fallback }: { base64: string; fallback: ReactNode }): ReactNode {
  const element = useRef<HTMLElement>(null)
  const [refused, setRefused] = useState<string>()
  useEffect(() => {
    if (!element.current) return undefined
    let open = true
    const viewer = new XlsxViewer(element.current, { enableHyperlinks: false })
    const bytes = Uint8Array.from(atob(base64), (byte) => byte.charCodeAt(0))
    viewer.load(bytes.buffer).catch(() => open && setRefused(base64))
    return () => {
      open = false
      viewer.destroy()
    }
  }, [base64])
  if (refused === base64) return fallback
  return <section ref={element} aria-label="Preview" className="min-h-0 grow bg-[white] text-[black] scheme-light" />
}
