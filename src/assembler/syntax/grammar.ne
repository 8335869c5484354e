# One statement, after its labels are taken off and its macros expanded. Mnemonics are not keywords: the tables decide
# what a head means. The terminals come from terminals.ts, which also puts a "gap" between operands.
@preprocessor typescript
@lexer undefined

@{%
const leaf = (type: string) => ([{ at }]: any[]) => ({ type, at, first: at, last: at });
const binary = ([left, { at }, right]: any[]) => ({ type: "binary", at, left, right, first: left.first, last: right.last });
%}

statement -> "head"                {% () => [] %}
           | "head" operands       {% ([, operands]) => operands %}
           | "head" "=" expression {% ([, , value]) => [value] %}
           | operands              {% id %}

# Copying is safe here, because a long list reaches the grammar one operand at a time.
operands -> operand                {% ([operand]) => [operand] %}
          | operands "gap" operand {% ([operands, , operand]) => [...operands, operand] %}

operand -> "register" {% leaf("register") %}
         | "string"   {% leaf("string") %}
         | expression {% id %}
         | expression:? "(" "register" ")"
             {% ([offset, open, base, close]) =>
                ({ type: "memory", offset: offset ?? undefined, base: base.at, first: offset?.first ?? open.at, last: close.at }) %}
         | expression ":" expression
             {% ([value, , count]) => ({ type: "repeat", value, count, first: value.first, last: count.last }) %}

# Operators bind as they do in C.
expression -> expression "|" exclusive {% binary %} | exclusive {% id %}
exclusive  -> exclusive "^" masked     {% binary %} | masked    {% id %}
masked     -> masked "&" shifted       {% binary %} | shifted   {% id %}
shifted    -> shifted "shift" sum      {% binary %} | sum       {% id %}
sum        -> sum "plus" product       {% binary %} | product   {% id %}
product    -> product "times" factor   {% binary %} | factor    {% id %}

factor -> "atom" {% leaf("atom") %}
        | "sign" factor
            {% ([{ at }, operand]) => ({ type: "unary", at, operand, first: at, last: operand.last }) %}
        | "(" expression ")"
            {% ([open, inner, close]) => ({ ...inner, first: open.at, last: close.at }) %}
        | "half" "(" expression ")"
            {% ([{ at }, , operand, close]) => ({ type: "half", at, operand, first: at, last: close.at }) %}
