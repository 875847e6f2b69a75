{% macro run(text, style="", size=24) -%}
<w:r><w:rPr><w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman"/>{% if style %}<w:{{ style }}/>{% endif %}<w:sz w:val="{{ size }}"/></w:rPr><w:t xml:space="preserve">{{ text }}</w:t></w:r>
{%- endmacro %}
{% macro cell(is_first, is_header=false) -%}
<w:tc>{% if is_header %}<w:tcPr><w:tcBorders><w:bottom w:val="single" w:sz="4"/></w:tcBorders><w:vAlign w:val="bottom"/></w:tcPr>{% endif %}
<w:p><w:pPr><w:spacing w:before="40" w:after="40"/><w:jc w:val="{{ 'left' if is_first else 'right' }}"/></w:pPr>{{ caller() }}</w:p></w:tc>
{%- endmacro %}
<w:document xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main"><w:body>
{% for table in tables %}
<w:p><w:pPr><w:keepNext/>{% if not loop.first %}<w:pageBreakBefore/>{% endif %}<w:spacing w:after="200"/></w:pPr>{{ run("Table " ~ loop.index, "b") }}</w:p>
<w:p><w:pPr><w:keepNext/><w:spacing w:after="200"/></w:pPr>{{ run(table.title, "i") }}</w:p>
<w:tbl>
<w:tblPr><w:tblW w:w="5000" w:type="pct"/><w:tblBorders><w:top w:val="single" w:sz="8"/><w:bottom w:val="single" w:sz="8"/></w:tblBorders><w:tblCellMar><w:left w:w="80" w:type="dxa"/><w:right w:w="80" w:type="dxa"/></w:tblCellMar></w:tblPr>
<w:tblGrid>{% for header in table.headers %}<w:gridCol w:w="{{ 1900 if loop.first or 'CI' in header else 1000 }}"/>{% endfor %}</w:tblGrid>
<w:tr><w:trPr><w:tblHeader/></w:trPr>
{% for header in table.headers %}
{% call cell(loop.first, true) %}{% for text, is_symbol in split_symbols(header) %}{{ run(text, "i" if is_symbol else "", 20) }}{% endfor %}{% endcall %}
{% endfor %}
</w:tr>
{% for row in table.rows %}
<w:tr>{% for text in row %}{% call cell(loop.first) %}{{ run(text, "", 20) }}{% endcall %}{% endfor %}</w:tr>
{% endfor %}
</w:tbl>
<w:p><w:pPr><w:spacing w:before="160"/></w:pPr>{{ run("Note. ", "i", 20) }}{{ run(table.note, "", 20) }}</w:p>
{% endfor %}
<w:sectPr>{% if is_landscape %}<w:pgSz w:w="15840" w:h="12240" w:orient="landscape"/>{% else %}<w:pgSz w:w="12240" w:h="15840"/>{% endif %}<w:pgMar w:top="1440" w:right="1440" w:bottom="1440" w:left="1440" w:header="720" w:footer="720" w:gutter="0"/></w:sectPr>
</w:body></w:document>
