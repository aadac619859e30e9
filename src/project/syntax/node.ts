import type { NodeType } from './node-types.js'

/** A piece of code without its layout. */
export interface Node {
  type: NodeType
  text: string
  kids: Node[]
  /** Its role in the parent, as the grammar names it. */
  field: string | undefined
  start: number
  end: number
  /** Words for people, which are not compared. */
  label: string
  /** On a name: it is declared here. */
  binds: boolean
  /** Its children are rows: their order is free, and more may come. */
  table: boolean
  parent: Node | undefined
  binding: Binding | undefined
}

/** A variable, function or import, with every place that names it. */
export interface Binding {
  scope: Node
  /** Those of `mentions` that declare it. */
  declared: Node[]
  mentions: Node[]
}

export function make(
  type: NodeType,
  at: Pick<Node, 'start' | 'end'>,
  kids: (Node | undefined)[] = [],
  text = '',
): Node {
  return {
    type,
    text,
    kids: kids.length === 0 ? (kids as Node[]) : kids.filter((kid) => kid !== undefined),
    field: undefined,
    start: at.start,
    end: at.end,
    label: '',
    binds: false,
    table: false,
    parent: undefined,
    binding: undefined,
  }
}

/** A node with other children. Written out, because spreading an object takes several times as long. */
export function withKids(node: Node, kids: Node[]): Node {
  const { type, text, field: role, start, end, label, binds, table, parent, binding } = node
  return { type, text, kids, field: role, start, end, label, binds, table, parent, binding }
}

export function leaf(type: NodeType, at: Node, text: string): Node {
  return make(type, at, [], text)
}

export function hasType(node: Node | undefined, ...types: NodeType[]): boolean {
  return !!node && types.includes(node.type)
}

/** The block of statements of a test, a group, or a function's declaration. */
export function blockOf(owner: Node): Node | undefined {
  return owner.kids[1]?.kids[1]
}

/** The marks that stand on a test or a group itself. */
export function marksOn(titled: Node): Node[] {
  return titled.kids[0]?.kids ?? []
}

export function field(node: Node, name: string): Node | undefined {
  return node.kids.find((kid) => kid.field === name)
}

export function kid(node: Node | undefined, type: NodeType): Node | undefined {
  return node?.kids.find((child) => child.type === type)
}

/** The children that are more than a keyword or an operator. */
export function parts(node: Node | undefined): Node[] {
  return node?.kids.filter((child) => child.type !== 'token') ?? []
}

export function hasToken(node: Node, text: string): boolean {
  return node.kids.some((child) => child.type === 'token' && child.text === text)
}

/** Visits a node and all below it. Returning false skips what is below. */
export function walk(node: Node, visit: (node: Node) => boolean | void): void {
  if (visit(node) !== false) for (const child of node.kids) walk(child, visit)
}

export function contains(node: Node, test: (node: Node) => boolean): boolean {
  return test(node) || node.kids.some((child) => contains(child, test))
}

export function collect(node: Node, test: (node: Node) => boolean): Node[] {
  const found: Node[] = []
  walk(node, (inner) => {
    if (test(inner)) found.push(inner)
  })
  return found
}

export function closest(node: Node | undefined, test: (node: Node) => boolean): Node | undefined {
  while (node && !test(node)) node = node.parent
  return node
}

/** A chain of names as one string, such as `expect().not.toBe`. */
export function pathOf(node: Node | undefined): string {
  if (node?.type === 'member') return `${pathOf(node.kids[0])}.${node.kids[1]?.text}`
  if (node?.type === 'call') return `${pathOf(node.kids[0])}()`
  if (node?.type === 'await') return pathOf(node.kids[0])
  return node?.type === 'str' ? '""' : (node?.text ?? '')
}

/** What a call calls, or an empty string for any other node. */
export function calleeOf(node: Node | undefined): string {
  return node?.type === 'call' ? pathOf(node.kids[0]) : ''
}

/** What an expression such as `cart.lines[0].add(1)` starts from. */
export function rootOf(node: Node): Node {
  const first = /^(?:member|call|await)$|subscript|index|element_reference|array_access|unary|reference/.test(node.type)
  const inner = first ? parts(node)[0] : undefined
  return inner ? rootOf(inner) : node
}

/** The code as a string that is the same for the same structure. `anonymous` leaves out the names of variables. */
export function print(node: Node, anonymous = false): string {
  if (node.kids.length === 0) return anonymous && node.binding ? '$' : `${node.type}:${JSON.stringify(node.text)}`
  return `${node.type}:${node.text}(${node.kids.map((child) => print(child, anonymous)).join(',')})`
}
