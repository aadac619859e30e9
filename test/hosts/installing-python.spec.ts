import { expect, it } from 'vitest'
import { expectVerdicts, toolProject } from './support/toolchains.js'

const PYPROJECT = '[project]\nname = "cart"\nversion = "1"\n'

it.each(['cart/__init__.py', 'cart.py'])('setuptools still finds %s, for the user and in a fresh clone', (source) => {
  const { box, work } = toolProject(['python3'], { 'pyproject.toml': PYPROJECT, [source]: 'due = 90\n' })
  // A project with no package.json has none.
  work.write({ node_modules: null })
  box.git('clone', '-q', 'remote.git', 'fresh')
  box.must('python3', ['-m', 'venv', 'env'])
  const python = box.at('env/bin/python').path
  for (const folder of [work, box.at('fresh')]) {
    folder.must(python, ['-m', 'pip', 'install', '-e', '.'])
    expect(box.must(python, ['-c', 'import cart; print(cart.__file__)'])).toBe(folder.at(source).path)
  }
})

it("and in the guard's checkout", () => {
  const code = (due: number) => ({ 'cart/__init__.py': `due = ${due}\n` })
  const made = toolProject(['python3'], {
    ...code(90),
    'pyproject.toml': `${PYPROJECT}[build-system]\nrequires = ["setuptools"]\nbuild-backend = "setuptools.build_meta"\n`,
    'tests/test_cart.py': 'import cart\n\ndef test_discount():\n    assert cart.due == 90\n',
  })
  expectVerdicts(made, code, 'test_discount')
})
