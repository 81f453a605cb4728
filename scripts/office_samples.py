"""Writes office files with what the public test files lack: charts, footers, fields, and formulas that read text."""

import io
from pathlib import Path
from typing import Any

import docx
import openpyxl
import pptx
from docx.oxml import parse_xml
from docx.oxml.ns import nsdecls
from openpyxl.chart import BarChart, Reference
from openpyxl.comments import Comment
from openpyxl.formatting.rule import FormulaRule
from openpyxl.styles import PatternFill
from openpyxl.workbook.defined_name import DefinedName
from openpyxl.worksheet.datavalidation import DataValidation
from openpyxl.worksheet.table import Table
from PIL import Image
from pptx.chart.data import CategoryChartData
from pptx.enum.chart import XL_CHART_TYPE
from pptx.util import Inches


def picture() -> io.BytesIO:
    content = io.BytesIO()
    Image.new("RGB", (60, 30), "teal").save(content, "PNG")
    return content


def add_field(paragraph: Any, code: str, result: str) -> None:
    pieces = [f'<w:fldChar w:fldCharType="{kind}"/>' for kind in ("begin", "separate", "end")]
    for piece in pieces[0], f"<w:instrText>{code}</w:instrText>", pieces[1], f"<w:t>{result}</w:t>", pieces[2]:
        paragraph._p.append(parse_xml(f"<w:r {nsdecls('w')}>{piece}</w:r>"))


def write_contract(path: Path) -> None:
    document = docx.Document()
    document.core_properties.title = "Rental agreement"
    document.add_heading("Rental agreement", 1)
    paragraph = document.add_paragraph("The tenant pays the ")
    paragraph.add_run("monthly").bold = True
    paragraph.add_run(" rent to the owner of the ")
    commented = paragraph.add_run("red")
    commented.italic = True
    paragraph.add_run(" house, as our ")
    add_field(paragraph, 'HYPERLINK "https://example.org/terms"', "general terms")
    paragraph.add_run(" explain.")
    document.add_comment(commented, "Is the house still red?", author="Owner")
    document.add_paragraph("Keep the garden clean.", "List Bullet")
    document.add_paragraph("print(total)", "macro")
    document.add_picture(picture())._inline.docPr.set("descr", "A green rectangle")
    table = document.add_table(2, 2, "Table Grid")
    for cell, text in zip(table._cells, ["Room", "Price", "Large kitchen", "120.50"], strict=True):
        cell.text = text
    document.sections[0].header.paragraphs[0].text = "Private and confidential\tFirst draft"
    footer = document.sections[0].footer.paragraphs[0]
    footer.add_run("Page ")
    add_field(footer, "PAGE", "1")
    footer.add_run(" of ")
    add_field(footer, "NUMPAGES", "1")
    document.save(str(path))


def write_slides(path: Path) -> None:
    deck = pptx.Presentation()
    slide = deck.slides.add_slide(deck.slide_layouts[5])
    assert slide.shapes.title and slide.notes_slide.notes_text_frame
    slide.shapes.title.text = "Sales of fresh fruit"
    slide.notes_slide.notes_text_frame.text = "Speak slowly, and show the chart."
    data: Any = CategoryChartData()
    data.categories = ["Apples", "Pears", "Strawberries"]
    data.add_series("Last year", (3, 5, 4))
    frame: Any = slide.shapes.add_chart(XL_CHART_TYPE.COLUMN_CLUSTERED, *map(Inches, (1, 2, 8, 4)), data)
    frame.chart.has_legend = True
    frame.chart.value_axis.axis_title.text_frame.text = "Thousands of boxes"
    deck.save(str(path))


def write_budget(path: Path) -> None:
    book = openpyxl.Workbook()
    sheet: Any = book.active
    sheet.title = "Open bills"
    for row in [
        ["Expense", "State", "Amount", "Kind"],
        ["Rent for the office", "Paid", 900, "House"],
        ["Dinner with a customer", "Late", 75, "Food"],
        ["New chairs", "Paid", 310, "House"],
        ["Total of all bills", None, "=SUM(C1:C4)"],
        ["Already paid", None, '=SUMIF(B2:B4,"Paid",C2:C4)'],
        ["Tax on the first bill", None, "=C2*VLOOKUP(D2,Rates,2,FALSE)"],
        ["Kinds with a high tax", None, '=COUNTIF(Taxes[Level],"High")'],
        ["Length of a word", "Window", "=LEN(B9)"],
    ]:
        sheet.append(row)
    sheet.column_dimensions["A"].width = 32
    sheet["A2"].comment = Comment("Ask for a lower price.", "Owner")
    sheet.oddFooter.center.text = "Page &P of &N"
    states = DataValidation(type="list", formula1='"Paid,Late"', prompt="Choose the state of the bill.")
    states.add("B2:B4")
    sheet.add_data_validation(states)
    sheet.conditional_formatting.add("A2:A4", FormulaRule(['$B2="Late"'], fill=PatternFill(bgColor="FFC7CE")))
    chart = BarChart()
    chart.title = "Bills of this month"
    chart.add_data(Reference(sheet, 3, 1, 3, 4), titles_from_data=True)
    chart.set_categories(Reference(sheet, 1, 2, 1, 4))
    sheet.add_chart(chart, "A12")
    taxes = book.create_sheet("Tax rates")
    for row in (
        ["Group", "Rate", "Level", "Remark"],
        ["Food", 0.05, "Low", "Not for wine"],
        ["House", 0.2, "High", "Usual"],
    ):
        taxes.append(row)
    taxes.add_table(Table(displayName="Taxes", ref="A1:D3"))
    book.defined_names["Rates"] = DefinedName("Rates", attr_text="'Tax rates'!$A$2:$B$3")
    book.save(path)


def write_all(folder: Path) -> list[Path]:
    writers = {"contract.docx": write_contract, "fruit.pptx": write_slides, "budget.xlsx": write_budget}
    for name, write in writers.items():
        write(folder / name)
    return [folder / name for name in writers]
