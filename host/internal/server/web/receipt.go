package web

import (
	"fmt"

	"ludus/host/internal/server/store"
)

func receiptPath(s store.Submission) string { return fmt.Sprint("/submissions/", s.ID) }

type receiptBody struct {
	version
	Explanation string
	Author      store.Entrant // on the page
}

func (s *site) receiptPage(x *exchange) error {
	receipt, err := s.ownReceipt(x)
	if err != nil {
		return err
	}
	author, err := s.Store.Account(receipt.Entrant)
	if err != nil {
		return err
	}
	receipt.Author = author.Entrant
	return s.sendPage(x, "receipt", "Receipt", receipt)
}

// ownReceipt returns the receipt that the path names, if the viewer may read it.
func (s *site) ownReceipt(x *exchange) (receiptBody, error) {
	submission, err := s.submission(x)
	if err != nil {
		return receiptBody{}, err
	} else if !x.mayRead(submission.Entrant) {
		return receiptBody{}, store.NoSubmission()
	}
	return s.explained(submission)
}

func (s *site) explained(submission store.Submission) (receipt receiptBody, err error) {
	if receipt.version, err = s.versionOf(submission); err == nil {
		receipt.Explanation, err = s.Store.Explanation(submission.ID)
	}
	return receipt, err
}
