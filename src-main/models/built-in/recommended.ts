import type { RecommendedModel } from '../../contract/models.ts'

export type Recommendation = Pick<RecommendedModel, 'id' | 'name' | 'note' | 'memoryGb' | 'bytes'> & { repo: string }

/** The usual balance of size and quality. The file's name, exact size and checksum come from the hub. */
export const QUANTIZED_FILE = /^(?!mmproj)[^/\\]*Q4_K_M\.gguf$/i

/** Openly licensed, trained to call tools, and each leaves room for its context and for other programs. */
export const RECOMMENDED: Recommendation[] = [
  {
    id: 'qwen3.5-4b',
    name: 'Qwen 3.5 4B',
    note: 'Quick. For short drafts and summaries.',
    repo: 'unsloth/Qwen3.5-4B-GGUF',
    memoryGb: 8,
    bytes: 2.7e9,
  },
  {
    id: 'qwen3.5-9b',
    name: 'Qwen 3.5 9B',
    note: 'Better at plans and longer writing.',
    repo: 'unsloth/Qwen3.5-9B-GGUF',
    memoryGb: 16,
    bytes: 5.7e9,
  },
  {
    id: 'gemma-4-26b',
    name: 'Gemma 4 26B',
    note: 'The most capable, and quick for its size.',
    repo: 'giladgd/gemma-4-26B-A4B-it-GGUF',
    memoryGb: 32,
    bytes: 17e9,
  },
]
