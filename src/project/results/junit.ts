// JUnit XML, in the dialects of Surefire, Gradle, CTest, PHPUnit and RSpec's formatter.

import { XMLParser, XMLValidator } from 'fast-xml-parser'
import type { Report, ReportedTest } from './types.js'

interface Problem {
  message?: string
  '#text'?: string
}

interface TestCase {
  name?: string
  classname?: string
  file?: string
  status?: string
  failure?: Problem[]
  error?: Problem[]
  skipped?: unknown
  'system-out'?: { '#text'?: string }
}

interface Group {
  testsuites?: Group[]
  testsuite?: Group[]
  testcase?: TestCase[]
}

export type TestNamer = (className: string, name: string) => string

const LISTS = ['testsuites', 'testsuite', 'testcase', 'failure', 'error']
const COMPLAINT = /\b(?:fail(?:ed|ure)?|error|assertion|expected)\b/i
const LAST_LINES = 5
const NOT_RUN = ['disabled', 'notrun']

const parser = new XMLParser({
  ignoreAttributes: false,
  attributeNamePrefix: '',
  alwaysCreateTextNode: true,
  parseTagValue: false,
  // For numbered characters, such as the line ends in a message.
  htmlEntities: true,
  isArray: (name, _path, _isLeaf, isAttribute) => !isAttribute && LISTS.includes(name),
})

const usualName: TestNamer = (className, name) => (!className || className === name ? name : `${className} > ${name}`)

function casesIn({ testsuites = [], testsuite = [], testcase = [] }: Group): TestCase[] {
  return [...testcase, ...[...testsuites, ...testsuite].flatMap(casesIn)]
}

/** CTest says only "Failed", beside all that the test printed. */
function complaintsIn(printed = ''): string {
  const lines = printed.split('\n')
  const complaints = lines.filter((line) => COMPLAINT.test(line))
  return (complaints.length > 0 ? complaints : lines.slice(-LAST_LINES)).join('\n')
}

function resultOf(testCase: TestCase, nameOf: TestNamer): ReportedTest {
  const { classname = '', name = '', file, status = '', failure = [], error = [] } = testCase
  const test = { file, name: nameOf(classname, name) }
  const [problem] = [...failure, ...error]
  if (problem) {
    const said = problem['#text'] || complaintsIn(testCase['system-out']?.['#text']) || problem.message
    return { ...test, outcome: 'failed', error: said ?? '' }
  }
  return { ...test, outcome: testCase.skipped !== undefined || NOT_RUN.includes(status) ? 'skipped' : 'passed' }
}

/** A file that is cut short, or is no such report, gives no list. */
export function readJUnit(text: string, nameOf = usualName): Report {
  const xml = text.trimStart()
  if (XMLValidator.validate(xml) !== true) return {}
  const top = parser.parse(xml) as Group
  if (!top.testsuites && !top.testsuite) return {}
  return { tests: casesIn(top).map((testCase) => resultOf(testCase, nameOf)) }
}
