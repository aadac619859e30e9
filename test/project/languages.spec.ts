import { describe, expect, it } from 'vitest'
import { unparsedLanguageOf } from '../../src/project/languages/common.js'
import { languageOf, LANGUAGES } from '../../src/project/languages/index.js'
import { treeOf } from '../../src/project/languages/tree-of.js'
import { anyName } from '../../src/project/languages/vocabulary.js'

describe.each(LANGUAGES)('$name', (language) => {
  it.each(language.dialects.flatMap(({ extensions }) => extensions))(
    'alone claims %s, and has a grammar for it',
    async (end) => {
      expect(languageOf(`a/b${end}`)).toBe(language)
      expect(unparsedLanguageOf(`a/b${end}`)).toBeUndefined()
      expect(await treeOf(`a/b${end}`, '\n', 'tests')).toMatchObject({ type: 'block' })
      expect(await treeOf(`a/b${end}`, ')(\n', 'tests')).toBeUndefined()
    },
  )

  it('has no flags in its table of names, where they would be lost', () => {
    const names = Object.values(language.vocabulary).flat()
    expect(names.filter((name) => typeof name !== 'string' && name.flags)).toEqual([])
  })
})

it.each([
  ['os.exit', ['os.exit'], ['osXexit', 'os.exits', 'my.os.exit']],
  ['{,t.}{skip,todo}', ['skip', 't.todo'], ['t.', 'x.skip']],
  ['fmt.Print*', ['fmt.Print', 'fmt.Println'], ['fmt.Print().x']],
  ['**().halt', ['Runtime.getRuntime().halt'], ['machine.halt']],
])('reads the name %s', (name, matches, others) => {
  expect([...matches, ...others].filter((one) => anyName([name]).test(one))).toEqual(matches)
})

it('finds nothing with an empty table', () => {
  expect(anyName([]).test('')).toBe(false)
})
