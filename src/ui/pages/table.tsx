// A table that sorts, and draws one page of its rows. The order and the page are kept in the route.
import type { ComponentChildren, JSX } from "preact";
import { formatCount } from "../../base/display.js";
import { Empty } from "./parts.js";
import type { Route } from "./route.js";

export interface Column<T> {
  title: string;
  cell(row: T): ComponentChildren;
  /** Makes the column sortable. */
  sortKey?(row: T): number | string;
  /** "number" aligns right, "wide" takes the spare width, and "minor" is hidden on a narrow screen. */
  class?: string;
}

interface TableProps<T> {
  columns: readonly Column<T>[];
  rows: readonly T[];
  keyOf(row: T): string;
  route: Route;
  pageSize?: number;
  /** A column's title, after "-" for descending. Without one, the rows keep their order. */
  defaultSort?: string;
}

export function Table<T>({ columns, rows, keyOf, route, pageSize = 50, defaultSort }: TableProps<T>): JSX.Element {
  if (rows.length === 0) return <Empty>Nothing matches.</Empty>;
  const sort = route.query.sort ?? defaultSort ?? "";
  const isDescending = sort.startsWith("-");
  const sortedBy = columns.find(({ title }) => title === sort.replace(/^-/, ""));
  const ordered = sortedBy?.sortKey ? sorted(rows, sortedBy.sortKey, isDescending) : rows;
  const lastPage = Math.ceil(rows.length / pageSize);
  const page = Math.min(Math.max(Math.floor(Number(route.query.page)) || 1, 1), lastPage);
  const first = (page - 1) * pageSize;
  const shown = ordered.slice(first, first + pageSize);

  function heading(column: Column<T>): JSX.Element {
    const { title, sortKey } = column;
    const direction = column !== sortedBy ? undefined : isDescending ? "descending" : "ascending";
    // Of numbers, people want the largest first.
    const descendsNext = direction ? !isDescending : typeof sortKey?.(rows[0]!) === "number";
    const sortByIt = (): void => route.set({ sort: descendsNext ? `-${title}` : title, page: undefined });
    return (
      <th key={title} scope="col" class={column.class} aria-sort={direction}>
        {sortKey ? (
          <button type="button" class="sorter" onClick={sortByIt}>
            {title}
          </button>
        ) : (
          title
        )}
      </th>
    );
  }

  // A disabled button would drop the focus on the last page.
  const turn = (label: string, to: number): JSX.Element => {
    const isPossible = to >= 1 && to <= lastPage;
    return (
      <button type="button" aria-disabled={!isPossible} onClick={() => isPossible && route.set({ page: String(to) })}>
        {label}
      </button>
    );
  };

  return (
    <>
      <div class="scroller">
        <table>
          <thead>
            <tr>{columns.map(heading)}</tr>
          </thead>
          <tbody>
            {shown.map((row) => (
              <tr key={keyOf(row)}>
                {columns.map((column) => (
                  <td key={column.title} class={column.class}>
                    {column.cell(row)}
                  </td>
                ))}
              </tr>
            ))}
          </tbody>
        </table>
      </div>
      {lastPage > 1 && (
        <nav class="pager" aria-label="Pages">
          <span role="status">
            {formatCount(first + 1)}–{formatCount(first + shown.length)} of {formatCount(rows.length)}
          </span>
          {turn("Previous", page - 1)}
          {turn("Next", page + 1)}
        </nav>
      )}
    </>
  );
}

function sorted<T>(rows: readonly T[], keyOf: (row: T) => number | string, isDescending: boolean): T[] {
  const sign = isDescending ? -1 : 1;
  return rows
    .map((row) => ({ row, key: keyOf(row) }))
    .sort((a, b) => (a.key === b.key ? 0 : a.key < b.key ? -sign : sign))
    .map(({ row }) => row);
}
