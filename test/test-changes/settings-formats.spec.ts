import { expect, it } from 'vitest'
import { readSettings } from '../../src/project/runners/read-settings.js'
import { settingsFile } from '../../src/project/runners/settings-files.js'

async function read(path: string, text: string) {
  const settings = await readSettings(path, text, settingsFile(path)!)
  return settings && Object.fromEntries(settings)
}

it.each([
  ['as it is', (text: string) => text],
  ['with CRLF', (text: string) => text.replaceAll('\n', '\r\n')],
])('reads each format %s', async (_, saved) => {
  const ini = '[pytest]\naddopts =\n    --deselect=a.py::b\n    # a comment\n    -k "a;b"\ntestpaths: tests docs\n'
  expect(await read('pytest.ini', saved(ini))).toEqual({
    'pytest.addopts': ['--deselect=a.py::b', '-k "a;b"'],
    'pytest.testpaths': ['tests', 'docs'],
  })
  const yaml = 'spec: &all ["test/{a,b}.js"]\nwatch-files: *all\ngrep: >-\n  fast\n  ones\nslow: 1.50\n'
  expect(await read('.mocharc.yml', saved(yaml))).toEqual({
    spec: ['test/{a,b}.js'],
    'watch-files': ['test/{a,b}.js'],
    grep: ['fast ones'],
    slow: ['1.50'],
  })
  const xml = `<?xml version="1.0"?>
<project><plugin><configuration><!-- <groups>a</groups> -->
<skipTests><![CDATA[true]]></skipTests></configuration><artifactId>maven-surefire-plugin</artifactId></plugin></project>`
  expect(await read('pom.xml', saved(xml))).toEqual({
    'project.maven-surefire-plugin.configuration.skiptests': ['true'],
  })
})

it('tells an empty YAML file from a broken one', async () => {
  expect(await read('.mocharc.yml', '# nothing yet\n')).toEqual({})
  expect(await read('.mocharc.yml', 'spec: [a')).toBeUndefined()
})
