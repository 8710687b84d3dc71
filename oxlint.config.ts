import { defineConfig, type OxlintOverride } from 'oxlint'

/** The folders of `src-main`. Each imports only from those before it. */
const LAYERS = [
  'contract',
  'store',
  'net',
  'projects',
  'signals',
  'documents',
  'workspace',
  'models',
  'tools',
  'prompts',
  'jobs',
  'crews',
  'memory',
  'plans',
  'teams',
  'presets',
  'routines',
  'work',
  'data',
]

const NO_ELECTRON = { name: 'electron', message: 'Only hosts/desktop imports electron.' }

function layerRule(layer: string, index: number): OxlintOverride {
  const later = [...LAYERS.slice(index + 1), 'hosts'].map((folder) => `${folder}/`)
  const upward = {
    regex: `^(\\.\\./)+(${later.join('|')}|engine)`,
    message: 'A folder imports only from the layers before it.',
  }
  return {
    files: [`src-main/${layer}/**`],
    rules: { 'no-restricted-imports': ['error', { paths: [NO_ELECTRON], patterns: [upward] }] },
  }
}

export default defineConfig({
  plugins: ['typescript', 'import', 'unicorn', 'oxc', 'react', 'jsx-a11y'],
  jsPlugins: ['./scripts/lint-rules.ts'],
  categories: { correctness: 'error' },
  rules: {
    'import/no-cycle': 'error',
    eqeqeq: 'error',
    'prefer-const': 'error',
    'max-lines': ['error', { max: 400 }],
    'typescript/explicit-module-boundary-types': 'error',
    'typescript/no-explicit-any': 'error',
    'typescript/no-non-null-assertion': 'error',
    'typescript/no-misused-promises': 'error',
    'typescript/switch-exhaustiveness-check': ['error', { considerDefaultExhaustiveForUnions: true }],
    'unicorn/filename-case': 'error',
    'react/rules-of-hooks': 'error',
    'no-unused-vars': ['error', { ignoreRestSiblings: true, argsIgnorePattern: '^_' }],
  },
  overrides: [
    ...LAYERS.map(layerRule),
    { files: ['src-main/**'], rules: { 'muster/no-status-write': 'error' } },
    { files: ['src-main/plans/run/transitions.ts', '**/*.test.ts'], rules: { 'muster/no-status-write': 'off' } },
    {
      files: ['src-main/engine.ts', 'src-main/hosts/cli/**', 'src-main/hosts/web/**'],
      rules: { 'no-restricted-imports': ['error', { paths: [NO_ELECTRON] }] },
    },
    {
      files: ['src-renderer/**', 'src-preload/**'],
      rules: {
        'no-restricted-imports': [
          'error',
          {
            patterns: [
              {
                group: ['**/src-main/**', '!**/src-main/contract/**', 'node:*'],
                message: 'The window sees only the contract.',
              },
            ],
          },
        ],
      },
    },
    {
      files: ['**/*.test.ts', '**/*.test.tsx', 'tests/**', 'bench/**'],
      rules: {
        'no-restricted-imports': 'off',
        'typescript/explicit-module-boundary-types': 'off',
        'typescript/no-explicit-any': 'off',
        'typescript/no-non-null-assertion': 'off',
        'react/rules-of-hooks': 'off',
      },
    },
  ],
})
