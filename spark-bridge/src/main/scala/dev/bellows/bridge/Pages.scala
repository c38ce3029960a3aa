package dev.bellows.bridge

import scala.xml.Node

/** A table of plain text. */
case class Section(title: String, headings: Seq[String], rows: Seq[Seq[String]])

/** Lays text out for Spark's UI. XML literals escape it. */
object Pages {
  def content(note: String, sections: Seq[Section]): Seq[Node] =
    <p>{note}</p> +: sections.map { section =>
      <div>
        <h4>{section.title}</h4>
        <table class="table table-bordered table-sm table-striped">
          <thead><tr>{section.headings.map(heading => <th>{heading}</th>)}</tr></thead>
          <tbody>{section.rows.map(row => <tr>{row.map(cell)}</tr>)}</tbody>
        </table>
      </div>
    }

  private def cell(text: String): Node = <td style="white-space: pre-wrap">{text}</td>
}
