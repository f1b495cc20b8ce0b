//go:build !unix

package memory

import "errors"

const canMap = false

func reserve(int) (region, error) { return nil, errors.ErrUnsupported }
