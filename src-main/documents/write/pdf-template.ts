/** A Typst program that sets an outline. The outline arrives as JSON, so no text of a document is ever run as code. */
export const TEMPLATE = `
#let (title, blocks, notes, look, fonts) = json(bytes(sys.inputs.document))
#let (ink, muted, hairline, tint) = (look.ink, look.muted, look.rule, look.tint).map(rgb)

#set document(title: if title != "" { title })
#set text(font: fonts, size: look.text * 1pt, fill: ink)
#set par(leading: 0.72em, spacing: 1.35em)
#set page(paper: "a4", margin: look.page.margin * 1pt, footer: context {
  set text(size: look.small * 1pt, fill: muted)
  grid(columns: (1fr, auto), column-gutter: 2em, title, counter(page).display())
})
#set list(indent: 4pt, body-indent: 10pt, spacing: 1em, marker: ([•], [–]))
#set enum(indent: 2pt, body-indent: 8pt, spacing: 1em)
#set footnote.entry(indent: 0pt, separator: line(length: 30%, stroke: 0.5pt + hairline))
#show footnote.entry: set text(size: look.small * 1pt, fill: muted)
#show raw: set text(size: 8.5pt)
#show heading: set text(fill: rgb(look.heading))
#show heading: it => {
  set text(size: look.headings.at(it.level - 1) * 1pt)
  set par(leading: 0.5em)
  block(sticky: true, above: if it.level < 3 { 26pt } else { 20pt }, below: if it.level == 1 { 18pt } else { 11pt }, it.body)
}

// A long address may break anywhere, or it would run off the page.
#let long-word = regex("[!-~]{32,}")

#let inline(spans) = for span in spans {
  let has(key) = span.at(key, default: false) != false
  if has("note") {
    let name = label("note-" + str(span.note))
    if has("again") { footnote(name) } else [#footnote(h(3pt) + inline(notes.at(span.note - 1)))#name]
    continue
  }
  let body = if has("code") { raw(span.text) } else { span.text }
  if has("bold") { body = strong(body) }
  if has("italic") { body = emph(body) }
  if has("strike") { body = strike(body) }
  if has("link") { body = link(span.link, text(fill: rgb(look.link), body)) }
  if span.text.contains(long-word) {
    show long-word: it => it.text.clusters().map(box).join()
    [#body]
  } else [#body]
}

#let set-table(it) = {
  set text(size: look.table * 1pt - calc.clamp(it.columns.len() - 6, 0, 6) * 0.5pt)
  set par(leading: 0.55em)
  let sides = (start: start, center: center, end: end)
  block(breakable: it.rows.len() > 8 or it.rows.flatten().map(span => span.text.len()).sum(default: 0) > 1500, table(
    columns: it.columns.map(column => column.share * 1fr),
    align: it.columns.map(column => sides.at(column.align)),
    inset: (x: 5.5pt, y: 6.5pt),
    stroke: (_, y) => (top: if y == 0 { 1pt + rgb(look.heading) } else { 0.5pt + hairline }, bottom: 0.5pt + hairline),
    fill: (_, y) => if y == 0 { tint },
    table.header(..it.rows.first().map(cell => strong([#inline(cell)]))),
    ..for row in it.rows.slice(1) { row.map(cell => [#inline(cell)]) },
  ))
}

#let flow(blocks) = for it in blocks {
  set text(dir: if it.rtl { rtl } else { ltr })
  if it.kind == "heading" { heading(level: it.level, [#inline(it.spans)]) }
  if it.kind == "paragraph" { par([#inline(it.spans)]) }
  if it.kind == "rule" { line(length: 100%, stroke: 0.5pt + hairline) }
  if it.kind == "table" { set-table(it) }
  if it.kind == "code" { block(width: 100%, fill: tint, inset: 9pt, radius: 3pt, raw(it.text, block: true)) }
  if it.kind == "quote" {
    let side = if it.rtl { "right" } else { "left" }
    block(width: 100%, stroke: ((side): 2pt + hairline), inset: ((side): 12pt, y: 3pt), text(fill: muted, [#flow(it.blocks)]))
  }
  if it.kind == "list" {
    let items = it.items.map(item => { set par(spacing: 1em); [#flow(item)] })
    if it.start == none { list(..items) } else { enum(start: it.start, ..items) }
  }
  if it.kind == "chart" {
    block(breakable: false, above: 20pt, {
      if it.heading != "" { block(below: 10pt, strong(it.heading)) }
      image(bytes(it.svg), format: "svg", width: 100%, alt: it.alt)
    })
  }
}

#flow(blocks)
`
