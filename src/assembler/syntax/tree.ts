// What the grammar builds. A tree names tokens by their position, so one tree serves every line of the same shape.

interface Extent {
  readonly first: number;
  readonly last: number;
}

export type Expression = Extent &
  (
    | { readonly type: "atom"; readonly at: number }
    | { readonly type: "unary" | "half"; readonly at: number; readonly operand: Expression }
    | { readonly type: "binary"; readonly at: number; readonly left: Expression; readonly right: Expression }
  );

export type OperandTree =
  | Expression
  | (Extent &
      (
        | { readonly type: "register" | "string" }
        | { readonly type: "memory"; readonly offset: Expression | undefined; readonly base: number }
        | { readonly type: "repeat"; readonly value: Expression; readonly count: Expression }
      ));
