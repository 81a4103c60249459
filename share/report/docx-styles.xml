<?xml version="1.0" encoding="UTF-8" standalone="yes"?>
<!-- The styles of a report as a Word document. Sizes are in half points, and spaces in twips. -->
<w:styles xmlns:w="http://schemas.openxmlformats.org/wordprocessingml/2006/main">
<w:docDefaults>
	<w:rPrDefault><w:rPr>
		<w:rFonts w:ascii="Times New Roman" w:hAnsi="Times New Roman" w:eastAsia="宋体"/>
		<w:sz w:val="22"/><w:lang w:val="en-US" w:eastAsia="zh-CN"/>
	</w:rPr></w:rPrDefault>
	<w:pPrDefault><w:pPr><w:spacing w:after="80"/></w:pPr></w:pPrDefault>
</w:docDefaults>
<w:style w:type="paragraph" w:default="1" w:styleId="Normal">
	<w:name w:val="Normal"/><w:qFormat/>
	<w:pPr><w:widowControl/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Title">
	<w:name w:val="Title"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
	<w:pPr><w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="18" w:space="4" w:color="B3261E"/></w:pBdr></w:pPr>
	<w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="黑体"/><w:b/><w:sz w:val="44"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading1">
	<w:name w:val="heading 1"/><w:basedOn w:val="Normal"/><w:next w:val="Normal"/><w:qFormat/>
	<w:pPr><w:keepNext/><w:pBdr><w:bottom w:val="single" w:sz="6" w:space="2" w:color="1F2328"/></w:pBdr><w:spacing w:before="320" w:after="120"/><w:outlineLvl w:val="0"/></w:pPr>
	<w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="黑体"/><w:b/><w:sz w:val="30"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Heading2">
	<w:name w:val="heading 2"/><w:basedOn w:val="Normal"/><w:next w:val="BodyText"/><w:qFormat/>
	<w:pPr><w:keepNext/><w:keepLines/><w:spacing w:before="280" w:after="40"/><w:outlineLvl w:val="1"/></w:pPr>
	<w:rPr><w:rFonts w:ascii="Arial" w:hAnsi="Arial" w:eastAsia="黑体"/><w:b/><w:sz w:val="25"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="BodyText">
	<w:name w:val="Body Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:spacing w:before="0" w:after="60" w:line="288" w:lineRule="auto"/><w:ind w:firstLineChars="200" w:firstLine="440"/><w:jc w:val="both"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Quote">
	<w:name w:val="Quote"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:pBdr><w:left w:val="single" w:sz="18" w:space="8" w:color="E8A33D"/></w:pBdr><w:ind w:left="220"/></w:pPr>
	<w:rPr><w:sz w:val="20"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Note">
	<w:name w:val="Note"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:rPr><w:color w:val="656D76"/><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Caption">
	<w:name w:val="caption"/><w:basedOn w:val="Note"/><w:qFormat/>
	<w:pPr><w:keepNext/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Definition">
	<w:name w:val="Definition"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:shd w:val="clear" w:color="auto" w:fill="F5F3ED"/></w:pPr>
	<w:rPr><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:styleId="List">
	<w:name w:val="List"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:spacing w:before="0" w:after="20"/><w:ind w:left="1300" w:hanging="940"/></w:pPr>
	<w:rPr><w:sz w:val="18"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Preformatted">
	<w:name w:val="Preformatted"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:shd w:val="clear" w:color="auto" w:fill="F5F3ED"/></w:pPr>
	<w:rPr><w:rFonts w:ascii="Consolas" w:hAnsi="Consolas"/><w:sz w:val="16"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Figure">
	<w:name w:val="Figure"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:spacing w:before="0" w:after="0"/><w:jc w:val="center"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:styleId="Footer">
	<w:name w:val="footer"/><w:basedOn w:val="Note"/><w:qFormat/>
	<w:pPr><w:jc w:val="center"/></w:pPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="TableText">
	<w:name w:val="Table Text"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:spacing w:before="0" w:after="0"/></w:pPr>
	<w:rPr><w:sz w:val="19"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="TableHeading">
	<w:name w:val="Table Heading"/><w:basedOn w:val="TableText"/><w:qFormat/>
	<w:pPr><w:keepNext/></w:pPr>
	<w:rPr><w:b/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Total">
	<w:name w:val="Total"/><w:basedOn w:val="TableText"/><w:qFormat/>
	<w:rPr><w:b/><w:sz w:val="32"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="Bar">
	<w:name w:val="Bar"/><w:basedOn w:val="TableText"/><w:qFormat/>
	<w:rPr><w:sz w:val="14"/></w:rPr>
</w:style>
<w:style w:type="paragraph" w:customStyle="1" w:styleId="AfterTable">
	<w:name w:val="After Table"/><w:basedOn w:val="Normal"/><w:qFormat/>
	<w:pPr><w:spacing w:before="0" w:after="0" w:line="120" w:lineRule="exact"/></w:pPr>
</w:style>
<w:style w:type="character" w:styleId="Hyperlink">
	<w:name w:val="Hyperlink"/>
	<w:rPr><w:color w:val="1F4E86"/></w:rPr>
</w:style>
<w:style w:type="character" w:styleId="SubtleEmphasis">
	<w:name w:val="Subtle Emphasis"/>
	<w:rPr><w:color w:val="656D76"/></w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="Term">
	<w:name w:val="Term"/>
	<w:rPr><w:shd w:val="clear" w:color="auto" w:fill="FDF0C8"/></w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="Match">
	<w:name w:val="Match"/>
	<w:rPr><w:b/><w:color w:val="B3261E"/><w:shd w:val="clear" w:color="auto" w:fill="FDF0C8"/></w:rPr>
</w:style>
<w:style w:type="character" w:customStyle="1" w:styleId="Alert">
	<w:name w:val="Alert"/>
	<w:rPr><w:b/><w:color w:val="C62828"/></w:rPr>
</w:style>
<w:style w:type="table" w:customStyle="1" w:styleId="ReportTable">
	<w:name w:val="Report Table"/>
	<w:tblPr>
		<w:tblBorders>
			<w:bottom w:val="single" w:sz="4" w:space="0" w:color="D8D5CC"/>
			<w:insideH w:val="single" w:sz="4" w:space="0" w:color="D8D5CC"/>
		</w:tblBorders>
		<w:tblCellMar>
			<w:top w:w="40" w:type="dxa"/><w:left w:w="100" w:type="dxa"/>
			<w:bottom w:w="40" w:type="dxa"/><w:right w:w="100" w:type="dxa"/>
		</w:tblCellMar>
	</w:tblPr>
	<w:tblStylePr w:type="firstRow">
		<w:tcPr><w:shd w:val="clear" w:color="auto" w:fill="F5F3ED"/></w:tcPr>
	</w:tblStylePr>
</w:style>
</w:styles>
