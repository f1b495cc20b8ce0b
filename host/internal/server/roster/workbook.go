package roster

import (
	"bytes"
	"encoding/csv"
	"fmt"
	"strings"

	"github.com/xuri/excelize/v2"

	"ludus/host/internal/text"
)

// fromWorkbook returns, with tabs between its cells, the sheet that was showing when an .xlsx file was saved. Cells read as they show, so an ID keeps its zeros.
func fromWorkbook(file []byte) (string, error) {
	const mostUnpacked = 16 * MaxBytes
	unreadable := func(err error) error {
		return fmt.Errorf("cannot be read as an .xlsx workbook (%s); %s", text.Printable(text.Shorten(err.Error(), 100)), saveAdvice)
	}
	book, err := excelize.OpenReader(bytes.NewReader(file), excelize.Options{UnzipSizeLimit: mostUnpacked, UnzipXMLSizeLimit: mostUnpacked})
	if err != nil {
		return "", unreadable(err)
	}
	defer book.Close()
	rows, err := book.Rows(book.GetSheetName(book.GetActiveSheetIndex()))
	if err != nil {
		return "", unreadable(err)
	}
	defer rows.Close()
	var out strings.Builder
	sheet := csv.NewWriter(&out)
	for sheet.Comma = '\t'; rows.Next(); {
		cells, err := rows.Columns()
		if err != nil {
			return "", unreadable(err)
		}
		for i, cell := range cells {
			cells[i] = strings.Join(strings.Fields(cell), " ")
		}
		if _ = sheet.WriteAll([][]string{cells}); out.Len() > MaxBytes { // a builder takes everything
			return "", fmt.Errorf("holds more than the limit of %s", text.Size(MaxBytes))
		}
	}
	if err := rows.Error(); err != nil {
		return "", unreadable(err)
	}
	return strings.TrimRight(out.String(), "\n") + "\n", nil
}
