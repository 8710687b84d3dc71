import type { Nodes } from 'mdast'
import { type ComponentProps, createContext, memo, type ReactNode, Suspense, use } from 'react'
import ReactMarkdown, { type Components, type ExtraProps, type Options } from 'react-markdown'
import remarkGfm from 'remark-gfm'
import { preloaded } from '../app/preloaded.tsx'
import { cx } from './cx.ts'

const ChartBlock = preloaded(async () => (await import('../views/outputs/chart-block.tsx')).ChartBlock)

/** Anything but an http or https address is left as text. */
export function ExternalLink({ href, children }: { href?: string; children?: ReactNode }): ReactNode {
  if (!href || !/^https?:\/\//i.test(href)) return children
  return (
    <a href={href} title={href} target="_blank" rel="noreferrer" className="link">
      {children}
    </a>
  )
}

/** What a click on a footnote's mark does, by the footnote's label in small letters. */
export const FootnoteOpeners = createContext<ReadonlyMap<string, () => void>>(new Map())

function Link({ href, children }: ComponentProps<'a'>): ReactNode {
  const [, isBack, label = ''] = /^#user-content-fn(ref)?-(.*)/.exec(href ?? '') ?? []
  const open = use(FootnoteOpeners).get(label)
  if (!open) return !isBack && <ExternalLink href={href}>{children}</ExternalLink>
  return (
    <button type="button" title="Show the source" onClick={open} className="link px-0.5 leading-none">
      {isBack ? 'Show the source' : children}
    </button>
  )
}

function CodeBlock({ node, children }: ComponentProps<'pre'> & ExtraProps): ReactNode {
  const code = node?.children[0]
  const plain = <pre>{children}</pre>
  if (code?.type !== 'element' || String(code.properties.className) !== 'language-chart') return plain
  const [source] = code.children
  return (
    <Suspense>
      <ChartBlock source={source?.type === 'text' ? source.value : ''} />
    </Suspense>
  )
}

/** A table's cell has no other way to break a line, so `<br>` is the one tag that is taken. */
function breakLines(node: Nodes): void {
  if (node.type === 'html' && /^<br\s*\/?>$/i.test(node.value)) Object.assign(node, { type: 'break' })
  if ('children' in node) node.children.forEach(breakLines)
}

// A single tilde means "about" far more often than it strikes out.
const PLUGINS: Options['remarkPlugins'] = [[remarkGfm, { singleTilde: false }], () => breakLines]
const COMPONENTS: Components = {
  a: Link,
  pre: CodeBlock,
  // oxlint-disable-next-line jsx-a11y/no-noninteractive-tabindex -- a wide table scrolls, also by keyboard
  table: ({ children }) => <table tabIndex={0}>{children}</table>,
  // Loading an image would tell its host what the model put in the address.
  img: ({ alt }) => <span className="text-muted">[Image{alt && `: ${alt}`}]</span>,
  input: ({ checked }) => (checked ? '☑' : '☐'),
}

interface MarkdownProps {
  text: string
  /** Interface size, for side panes and cards. */
  compact?: boolean
  className?: string
}

/** Raw HTML is shown as text. */
export const Markdown = memo(function Markdown({ text, compact, className }: MarkdownProps): ReactNode {
  return (
    <div className={cx('prose', compact ? 'prose-lines' : 'prose-measure text-prose', className)}>
      <ReactMarkdown remarkPlugins={PLUGINS} components={COMPONENTS}>
        {text}
      </ReactMarkdown>
    </div>
  )
})
