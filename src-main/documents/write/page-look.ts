/** What DOCX and PDF share. Sizes are in points, on A4. */
export const LOOK = {
  page: { width: 595.3, height: 841.9, margin: 68 },
  text: 10.5,
  small: 8.5,
  table: 9.5,
  headings: [22, 14.5, 12, 10.5, 10.5, 10.5],
  ink: '#1f2430',
  muted: '#5f6878',
  heading: '#1b3563',
  link: '#2457b8',
  rule: '#d5d9e0',
  tint: '#f1f4f9',
}
