// How a property is declared. The declarations are in properties/; `conf.read(property)` gives the value.

export interface Property<T> {
  readonly name: string;
  /** The type's name on the reference page. */
  readonly type: string;
  /** The text that applies when nothing sets the property. It may hold `${variables}`. */
  readonly default: string | undefined;
  readonly meaning: string;
  /** Why the default is not Hadoop's, where it is not. */
  readonly differs?: string;
  /** Turns the expanded text, or its absence, into a value. Throws if the text is not of the type. */
  parse(text: string | undefined): T;
}
