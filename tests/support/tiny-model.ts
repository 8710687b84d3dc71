import { writeFileSync } from 'node:fs'
import { join } from 'node:path'
import { tempFolder } from './core.ts'

const WIDTH = 32
const [UINT32, INT32, FLOAT32, STRING, ARRAY] = [4, 5, 6, 8, 9]

const u32 = (value: number) => Buffer.from(Uint32Array.of(value).buffer)
const u64 = (value: number) => Buffer.from(BigUint64Array.of(BigInt(value)).buffer)
const f32 = (value: number) => Buffer.from(Float32Array.of(value).buffer)
const text = (value: string) => Buffer.concat([u64(Buffer.byteLength(value)), Buffer.from(value)])
const array = (type: number, items: Buffer[]) => [u32(ARRAY), u32(type), u64(items.length), ...items]

/**
 * Writes a real GGUF model of a few kilobytes, whose tokens are single bytes and whose weights are noise.
 * It babbles, so whatever order its replies have comes from the grammar.
 */
export function tinyModel(contextTokens = 8192): string {
  const bytes = Array.from({ length: 256 }, (_, byte) => `<0x${byte.toString(16).toUpperCase().padStart(2, '0')}>`)
  const tokens = ['<unk>', '<s>', '</s>', ...bytes, '▁']
  const kinds = [2, 3, 3, ...bytes.map(() => 6), 1]
  const metadata = Object.entries({
    'general.architecture': [u32(STRING), text('llama')],
    'llama.context_length': [u32(UINT32), u32(contextTokens)],
    'llama.embedding_length': [u32(UINT32), u32(WIDTH)],
    'llama.feed_forward_length': [u32(UINT32), u32(WIDTH)],
    'llama.block_count': [u32(UINT32), u32(1)],
    'llama.attention.head_count': [u32(UINT32), u32(1)],
    'llama.attention.layer_norm_rms_epsilon': [u32(FLOAT32), f32(1e-5)],
    'tokenizer.ggml.model': [u32(STRING), text('llama')],
    'tokenizer.ggml.tokens': array(STRING, tokens.map(text)),
    'tokenizer.ggml.token_type': array(INT32, kinds.map(u32)),
  })
  const matrices = ['attn_q', 'attn_k', 'attn_v', 'attn_output', 'ffn_gate', 'ffn_up', 'ffn_down']
  const tensors: [string, number[]][] = [
    ['token_embd', [WIDTH, tokens.length]],
    ['output', [WIDTH, tokens.length]],
    ...['output_norm', 'blk.0.attn_norm', 'blk.0.ffn_norm'].map((name): [string, number[]] => [name, [WIDTH]]),
    ...matrices.map((name): [string, number[]] => [`blk.0.${name}`, [WIDTH, WIDTH]]),
  ]
  let weights = 0
  const header = Buffer.concat([
    Buffer.from('GGUF'),
    u32(3),
    u64(tensors.length),
    u64(metadata.length),
    ...metadata.flatMap(([key, value]) => [text(key), ...value]),
    ...tensors.flatMap(([name, shape]) => {
      const offset = weights * 4
      weights += shape.reduce((a, b) => a * b)
      return [text(`${name}.weight`), u32(shape.length), ...shape.map(u64), u32(0), u64(offset)]
    }),
  ])
  const noise = Float32Array.from({ length: weights }, (_, index) => Math.sin(index * index) / 4)
  const path = join(tempFolder(), 'tiny.gguf')
  writeFileSync(path, Buffer.concat([header, Buffer.alloc(-header.length & 31), Buffer.from(noise.buffer)]))
  return path
}
