// Word, PowerPoint and Excel refuse a file whose elements are out of order, which LibreOffice opens without a word.
// These are the content models of ECMA-376 for the elements that Muster writes. A writer that adds an element adds its rule.
import { posix } from 'node:path'
import { strFromU8, unzipSync } from 'fflate'
import { Parser } from 'saxen'

const optional = (names: string) => names.replaceAll(/[\w:]+/g, '$&?')
const BLOCKS = '(p|tbl|sdt|bookmarkStart|bookmarkEnd)'
const INLINE =
  '(r|hyperlink|sdt|fldSimple|ins|del|bookmarkStart|bookmarkEnd|commentRangeStart|commentRangeEnd|proofErr|m:oMath|m:oMathPara)*'
const FILL = '(a:noFill|a:solidFill|a:gradFill|a:blipFill|a:pattFill|a:grpFill)?'
const SHAPE = `a:xfrm? (a:custGeom|a:prstGeom)? ${FILL} a:ln? a:effectLst? a:scene3d? a:sp3d? a:extLst?`
const TEXT_BODY = 'a:bodyPr a:lstStyle? a:p+'
const RUN_STYLE = `ln? ${FILL} ${optional('effectLst highlight latin ea cs sym hlinkClick extLst')}`
const PARAGRAPH_STYLE = `lnSpc? spcBef? spcAft? (buClrTx|buClr)? (buSzTx|buSzPct|buSzPts)? (buFontTx|buFont)? (buNone|buAutoNum|buChar|buBlip)? tabLst? defRPr? extLst?`
const AXIS = `axId scaling delete? axPos ${optional('majorGridlines minorGridlines title numFmt majorTickMark minorTickMark tickLblPos spPr txPr')} crossAx (crosses|crossesAt)?`
const LABELS = optional(
  'numFmt spPr txPr dLblPos showLegendKey showVal showCatName showSerName showPercent showBubbleSize separator',
)
const MATH = '(r|f|rad|sSub|sSup|sSubSup|limLow|limUpp|acc|bar|borderBox|d|m|nary|func|eqArr)*'

/** By prefix, each element's children as a pattern. A name without a prefix has that of its parent. */
const RULES: Record<string, Record<string, string>> = {
  w: {
    document: 'background? body',
    body: `${BLOCKS}* sectPr`,
    'hdr ftr txbxContent': `${BLOCKS}+`,
    // It is empty in the settings, as a chart is in the frame that links to it.
    footnote: `${BLOCKS}*`,
    p: `pPr? ${INLINE}`,
    hyperlink: INLINE,
    pPr: optional(
      'pStyle keepNext keepLines pageBreakBefore framePr widowControl numPr suppressLineNumbers pBdr shd tabs suppressAutoHyphens wordWrap autoSpaceDE autoSpaceDN bidi adjustRightInd snapToGrid spacing ind contextualSpacing jc textAlignment outlineLvl cnfStyle rPr sectPr pPrChange',
    ),
    r: 'rPr? (t|delText|br|tab|drawing|fldChar|instrText|footnoteReference|footnoteRef|endnoteRef|commentReference|separator|continuationSeparator|lastRenderedPageBreak)*',
    rPr: optional(
      'ins del rStyle rFonts b bCs i iCs caps smallCaps strike dstrike noProof vanish webHidden color spacing w kern position sz szCs highlight u bdr shd vertAlign rtl cs lang w14:ligatures rPrChange',
    ),
    numPr: 'ilvl? numId',
    sdt: 'sdtPr? sdtEndPr? sdtContent',
    tbl: 'tblPr tblGrid tr+',
    tblPr: optional(
      'tblStyle tblpPr bidiVisual tblStyleRowBandSize tblStyleColBandSize tblW jc tblCellSpacing tblInd tblBorders shd tblLayout tblCellMar tblLook tblCaption',
    ),
    tr: 'tblPrEx? trPr? tc+',
    // The schema lets a cell end in a table, but Word does not.
    tc: `tcPr? ${BLOCKS}* p`,
    tcPr: optional('cnfStyle tcW gridSpan vMerge tcBorders shd noWrap tcMar textDirection vAlign'),
    'tcBorders tblBorders tcMar tblCellMar pBdr':
      'top? (start|left)? bottom? (end|right)? insideH? insideV? between? tl2br? tr2bl?',
    sectPr: `(headerReference|footerReference)* ${optional('footnotePr endnotePr type pgSz pgMar pgBorders pgNumType cols formProt vAlign titlePg textDirection bidi docGrid')}`,
    styles: 'docDefaults? latentStyles? style*',
    style: `name ${optional('aliases basedOn next link autoRedefine hidden uiPriority semiHidden unhideWhenUsed qFormat locked rsid pPr rPr tblPr trPr tcPr')} tblStylePr*`,
    numbering: 'numPicBullet* abstractNum* num* numIdMacAtCleanup?',
    lvl: optional('start numFmt lvlRestart pStyle isLgl suff lvlText lvlJc pPr rPr'),
  },
  m: {
    'oMath e num den deg sub sup lim': MATH,
    r: 'rPr? w:rPr? t',
    f: 'fPr? num den',
    rad: 'radPr? deg e',
    sSub: 'e sub',
    sSup: 'e sup',
    sSubSup: 'e sub sup',
    'limLow limUpp': 'e lim',
    m: 'mPr? mr+',
  },
  wp: { inline: 'extent effectExtent? docPr cNvGraphicFramePr? a:graphic' },
  pic: { pic: 'nvPicPr blipFill spPr', spPr: SHAPE },
  wps: { wsp: 'cNvPr? (cNvSpPr|cNvCnPr) spPr style? txbx? bodyPr', spPr: SHAPE },
  a: {
    xfrm: 'off? ext? chOff? chExt?',
    custGeom: 'avLst? gdLst? ahLst? cxnLst? rect? pathLst',
    'ln lnL lnR lnT lnB': `${FILL} prstDash? (round|bevel|miter)? headEnd? tailEnd? extLst?`,
    p: 'pPr? (r|br|fld|a14:m)* endParaRPr?',
    r: 'rPr? t',
    fld: 'rPr? pPr? t?',
    'rPr defRPr endParaRPr': RUN_STYLE,
    'pPr lvl1pPr lvl2pPr lvl3pPr lvl4pPr lvl5pPr': PARAGRAPH_STYLE,
    txBody: TEXT_BODY,
    tbl: 'tblPr? tblGrid tr*',
    tc: 'txBody? tcPr? extLst?',
    tcPr: `lnL? lnR? lnT? lnB? ${FILL} extLst?`,
    themeElements: 'clrScheme fontScheme fmtScheme extLst?',
    clrScheme: 'dk1 lt1 dk2 lt2 accent1 accent2 accent3 accent4 accent5 accent6 hlink folHlink extLst?',
    fmtScheme: 'fillStyleLst lnStyleLst effectStyleLst bgFillStyleLst',
  },
  c: {
    chartSpace: `date1904? lang? roundedCorners? style? clrMapOvr? chart ${optional('spPr txPr externalData printSettings extLst')}`,
    chart: `(title? autoTitleDeleted? plotArea ${optional('legend plotVisOnly dispBlanksAs extLst')})?`,
    plotArea:
      'layout? (barChart|lineChart|pieChart|doughnutChart|areaChart|scatterChart)+ (catAx|valAx|dateAx)* dTable? spPr?',
    barChart: 'barDir grouping? varyColors? ser* dLbls? gapWidth? overlap? serLines* axId axId',
    lineChart: 'grouping varyColors? ser* dLbls? dropLines? hiLowLines? upDownBars? marker? axId axId',
    'pieChart doughnutChart': 'varyColors? ser* dLbls? firstSliceAng? holeSize?',
    ser: 'idx order tx? spPr? (invertIfNegative|marker|explosion)? dPt* dLbls? trendline* errBars? cat? val? xVal? yVal? smooth? extLst?',
    dPt: `idx ${optional('invertIfNegative marker bubble3D explosion spPr')}`,
    dLbls: `dLbl* (delete|${LABELS} showLeaderLines? leaderLines?) extLst?`,
    dLbl: `idx (delete|layout? tx? ${LABELS}) extLst?`,
    catAx: `${AXIS} ${optional('auto lblAlgn lblOffset tickLblSkip tickMarkSkip noMultiLvlLbl')}`,
    valAx: `${AXIS} ${optional('crossBetween majorUnit minorUnit dispUnits')}`,
    scaling: 'logBase? orientation? max? min?',
    legend: 'legendPos? legendEntry* layout? overlay? spPr? txPr?',
    spPr: SHAPE,
    'txPr rich': TEXT_BODY,
  },
  p: {
    presentation: `${optional('sldMasterIdLst notesMasterIdLst handoutMasterIdLst sldIdLst sldSz')} notesSz ${optional('embeddedFontLst custShowLst defaultTextStyle extLst')}`,
    'sld sldLayout notes': `cSld ${optional('clrMapOvr transition timing hf extLst')}`,
    sldMaster: `cSld clrMap ${optional('sldLayoutIdLst transition timing hf txStyles extLst')}`,
    cSld: 'bg? spTree extLst?',
    'spTree grpSp': 'nvGrpSpPr grpSpPr (sp|grpSp|graphicFrame|cxnSp|pic)* extLst?',
    sp: 'nvSpPr spPr style? txBody? extLst?',
    nvSpPr: 'cNvPr cNvSpPr nvPr',
    cxnSp: 'nvCxnSpPr spPr style?',
    pic: 'nvPicPr blipFill spPr style?',
    graphicFrame: 'nvGraphicFramePr xfrm a:graphic',
    spPr: SHAPE,
    txBody: TEXT_BODY,
  },
  '': {
    workbook: `${optional('fileVersion workbookPr workbookProtection bookViews')} sheets ${optional('externalReferences definedNames calcPr pivotCaches extLst')}`,
    worksheet: `${optional('sheetPr dimension sheetViews sheetFormatPr')} cols* sheetData ${optional('sheetCalcPr sheetProtection autoFilter sortState mergeCells')} conditionalFormatting* ${optional('dataValidations hyperlinks printOptions pageMargins pageSetup headerFooter rowBreaks colBreaks ignoredErrors drawing legacyDrawing tableParts extLst')}`,
    cols: 'col+',
    c: 'f? v? is?',
    styleSheet: optional('numFmts fonts fills borders cellStyleXfs cellXfs cellStyles dxfs tableStyles colors extLst'),
  },
}

/** Attributes that take only whole numbers, and those that take a colour. */
const WHOLE = /^(?:w:(?:w|h|sz|pos|before|after|line|left|right|top|bottom|hanging|space|id)|[xy]|c[xy])$/
const COLOR = /^(?:w:color w:val|a:srgbClr val|\S+ w:(?:color|fill))$/

const prefixOf = (name: string) => name.slice(0, name.indexOf(':') + 1)
const PATTERNS = new Map<string, RegExp>()
for (const [space, rules] of Object.entries(RULES)) {
  const prefix = space && `${space}:`
  for (const [names, rule] of Object.entries(rules)) {
    const source = rule.replaceAll(/[\w:]+/g, (name) => `(?:<${prefixOf(name) ? '' : prefix}${name}>)`)
    for (const name of names.split(' ')) PATTERNS.set(prefix + name, new RegExp(`^${source.replaceAll(' ', '')}$`))
  }
}

/** What breaks the rules in a .docx, .pptx or .xlsx file, a sentence each. A sound file gives none. */
export function schemaFaults(bytes: Uint8Array): string[] {
  const entries = unzipSync(bytes)
  const text = (path: string) => strFromU8(entries[path] ?? new Uint8Array())
  const types = text('[Content_Types].xml')
  const faults = Object.keys(entries)
    .filter((path) => !path.endsWith('/'))
    .flatMap((path) => {
      const links = text(posix.join(posix.dirname(path), '_rels', `${posix.basename(path)}.rels`))
      const found = /\.(?:xml|rels)$/.test(path) ? partFaults(text(path), links) : []
      if (!types.includes(`PartName="/${path}"`) && !types.includes(`Extension="${path.split('.').at(-1)}"`))
        found.push('has no content type')
      for (const [link, target = ''] of text(path.endsWith('.rels') ? path : '').matchAll(
        /<[^>]* Target="([^"]*)"[^>]*>/g,
      )) {
        const linked = posix.resolve('/', path, '../..', target).slice(1)
        if (!link.includes('"External"') && !entries[linked]) found.push(`links to ${target}, which is missing`)
      }
      if (path.endsWith('.xlsx')) found.push(...schemaFaults(entries[path]!))
      return found.map((fault) => `${path}: ${fault}`)
    })
  return [...new Set(faults)]
}

function partFaults(source: string, links: string): string[] {
  const faults: string[] = []
  const open = [{ name: '', children: '' }]
  const ids = new Set<string>()
  new Parser()
    .on('openTag', (name, attributesOf) => {
      const attributes: Record<string, string> = attributesOf()
      if (prefixOf(name) && !source.includes(`xmlns:${prefixOf(name).slice(0, -1)}=`))
        faults.push(`${name} has no namespace`)
      for (const [key, value] of Object.entries(attributes)) {
        const isBad =
          /^(?:NaN|undefined|-?Infinity)$/.test(value) ||
          (WHOLE.test(key) && !/^-?\d+$/.test(value)) ||
          (/^c[xy]$/.test(key) && value.startsWith('-')) ||
          (COLOR.test(`${name} ${key}`) && !/^(?:auto|[\da-f]{6})$/i.test(value)) ||
          (/^r:(?:id|embed)$/.test(key) && !links.includes(`Id="${value}"`))
        if (isBad) faults.push(`${name} has ${key}="${value}"`)
      }
      const id =
        /^(?:wp:docPr|p:cNvPr|w:bookmarkStart|w:style)$/.test(name) &&
        (attributes.id ?? attributes['w:id'] ?? attributes['w:styleId'])
      if (id && ids.has(name + id)) faults.push(`two ${name} have the id ${id}`)
      ids.add(name + id)
      open.push({ name, children: '' })
    })
    .on('closeTag', () => {
      const { name, children } = open.pop()!
      if (PATTERNS.get(name)?.test(children) === false)
        faults.push(`${name} may not hold ${children.slice(0, 300) || 'nothing'}`)
      // A program reads the choice in place of the whole.
      const shown = ['mc:AlternateContent', 'mc:Choice'].includes(name)
        ? children
        : name === 'mc:Fallback'
          ? ''
          : `<${name}>`
      open.at(-1)!.children += shown
    })
    .parse(source)
  return faults
}
